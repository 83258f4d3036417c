package lines

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestTailKeepsTheLongestValidEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, size := texts("a", "é", "€", "🙂").Draw(t, "text"), limits.Draw(t, "size")
		tail := NewTail(size)
		if n, err := io.Copy(tail, chunk(t, text)); err != nil || n != int64(len(text)) {
			t.Fatalf("wrote %d of %d bytes, %v", n, len(text), err)
		}
		want := text
		for len(want) > size {
			_, n := utf8.DecodeRuneInString(want)
			want = want[n:]
		}
		if tail.String() != want || tail.Cut() != int64(len(text)-len(want)) {
			t.Fatalf("kept %q and cut %d; want %q", tail, tail.Cut(), want)
		}
		if len(tail.buf) > 2*size {
			t.Fatalf("holds %d bytes", len(tail.buf))
		}
	})
}

func TestTailKeepsConcurrentWritesWhole(t *testing.T) {
	tail := NewTail(30)
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 100 {
				fmt.Fprint(tail, "abc")
				if got := tail.String(); strings.ReplaceAll(got, "abc", "") != "" {
					t.Errorf("kept %q", got)
				}
			}
		})
	}
	writers.Wait()
	if tail.Cut() != 4*100*3-30 {
		t.Errorf("cut %d bytes", tail.Cut())
	}
}
