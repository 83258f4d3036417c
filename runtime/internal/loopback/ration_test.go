package loopback

import (
	"errors"
	"io"
	"testing"
)

// endless is a body that takes no time to read.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestBodiesShareARationUntilTheyAreReleased(t *testing.T) {
	var ration Ration
	read := func(size int64, want error) (release func()) {
		t.Helper()
		body, release := ration.Charge(io.LimitReader(endless{}, size))
		if _, err := io.Copy(io.Discard, body); !errors.Is(err, want) {
			t.Errorf("a body of %d bytes gave %v, want %v", size, err, want)
		}
		return release
	}
	read(maxInFlight/2, nil)
	second := read(maxInFlight/2, nil)
	read(1, errRation)()
	second()
	read(maxInFlight/2, nil)
}
