package hostabi_test

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
)

func TestAFrameIsTwoLittleEndianLengthsAndTheirBytes(t *testing.T) {
	got := hostabi.AppendFrame([]byte("before"), []byte("{}"), []byte("\xff\x00\n"))
	if want := "before\x02\x00\x00\x00\x03\x00\x00\x00{}\xff\x00\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFramesComeOffABatchInOrderAndApart(t *testing.T) {
	frames := [][2]string{{`{"a":1}`, "body"}, {"", ""}, {"{}", ""}, {"", "\x00"}}
	var batch []byte
	for _, f := range frames {
		batch = hostabi.AppendFrame(batch, []byte(f[0]), []byte(f[1]))
	}
	for _, want := range frames {
		header, body, rest, err := hostabi.CutFrame(batch)
		// Appending to one part must not write over the next.
		_, _ = append(header, '!'), append(body, '!')
		if got := [2]string{string(header), string(body)}; err != nil || got != want {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
		batch = rest
	}
	if len(batch) > 0 {
		t.Errorf("%q is left over", batch)
	}
}

func TestAFrameCutAnywhereIsAnError(t *testing.T) {
	frame := hostabi.AppendFrame(nil, []byte("{}"), []byte("body"))
	for size := range frame {
		if _, _, _, err := hostabi.CutFrame(frame[:size]); err == nil {
			t.Errorf("%d of %d bytes passed for a frame", size, len(frame))
		}
	}
}

func TestLengthsCannotWrapAround(t *testing.T) {
	if _, _, _, err := hostabi.CutFrame([]byte("\xff\xff\xff\xff\x01\x00\x00\x00")); err == nil {
		t.Error("lengths that sum to 2³² passed for an empty frame")
	}
}
