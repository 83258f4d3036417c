package digest_test

import (
	"bytes"
	"context"
	"errors"
	"testing"
	"time"
)

func TestADigestThatIsHeldComesToTheSameAsOneThatIsReadBack(t *testing.T) {
	play := func(linger time.Duration) (saved []byte, allocations float64) {
		s := newStage(t, 20, 4)
		s.keeper.Linger = linger
		defer s.keeper.Release()
		s.toil(3000, func() {
			if s.tail > 50<<10 {
				s.keep()
			}
		})
		s.keep()
		saved, err := s.store.Digest(run)
		ok(t, err)
		return saved, testing.AllocsPerRun(3, s.keep)
	}
	read, reading := play(0)
	held, holding := play(time.Hour)
	if !bytes.Equal(held, read) {
		t.Errorf("held, it is\n%s\nand read back\n%s", held, read)
	}
	if holding > reading*0.75 {
		t.Errorf("to save it again takes %v allocations when it is held, and %v when it is read back", holding, reading)
	}
}

func TestAKeeperGoesOnAfterItWasCutShort(t *testing.T) {
	s := newStage(t, 2, 4)
	s.keeper.Linger = time.Hour
	defer s.keeper.Release()
	s.keep()
	s.toil(100, s.commit)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.keeper.Keep(cancelled, s.store, run); !errors.Is(err, context.Canceled) {
		t.Fatalf("cut short, it gave %v", err)
	}
	c, err := s.keeper.Keep(t.Context(), s.store, run)
	ok(t, err)
	if want, _ := s.state.Snapshot(); !bytes.Equal(c.State, want) {
		t.Errorf("it came to %s\nwant %s", c.State, want)
	}
}
