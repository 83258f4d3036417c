package tools

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestBoundKeepsTheEndsAndCountsWhatItCut(t *testing.T) {
	for _, unit := range []string{"x", "€", "😀", "a line\n"} {
		for _, size := range []int{maxResult + 10, 1 << 20} {
			text := "<" + strings.Repeat(unit, size/len(unit)) + ">"
			got := Bound(text)
			head, rest, _ := strings.Cut(got, "\n[cut here: ")
			note, tail, _ := strings.Cut(rest, "]\n")
			if strings.HasSuffix(unit, "\n") {
				head += "\n"
			}
			if len(got) > maxResult || Bound(got) != got || !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) || len(head)+len(tail) < maxBody-100 {
				t.Fatalf("%q: kept %d and %d bytes in %d", unit, len(head), len(tail), len(got))
			}
			cut := text[len(head) : len(text)-len(tail)]
			if want := fmt.Sprintf("%d bytes in %d line", len(cut), max(1, strings.Count(cut, "\n"))); !strings.HasPrefix(note, want) {
				t.Errorf("%q: the note is %q, want %q", unit, note, want)
			}
		}
	}
}

func TestBoundLeavesWhatFitsAndMendsBadText(t *testing.T) {
	if text := strings.Repeat("x", maxResult); Bound(text) != text {
		t.Error("text that fits was changed")
	}
	if got := Bound(strings.Repeat("a\xff", maxResult)); !utf8.ValidString(got) || len(got) > maxResult {
		t.Errorf("bad text became %d bytes: %.20q", len(got), got)
	}
}
