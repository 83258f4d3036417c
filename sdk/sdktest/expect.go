package sdktest

import (
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
)

// Expect fails the test unless actions, as [Format] writes them, are the lines
// of want. Indentation and blank lines in want do not count, and "…" stands for
// any text within a line.
func Expect(t testing.TB, actions []hostabi.Action, want string) {
	t.Helper()
	var patterns []string
	for line := range strings.Lines(want) {
		if line = strings.TrimSpace(line); line != "" {
			patterns = append(patterns, line)
		}
	}
	ok := len(patterns) == len(actions)
	for i := 0; ok && i < len(actions); i++ {
		ok = matches(strings.TrimSpace(Format(actions[i:i+1])), patterns[i])
	}
	if !ok {
		t.Fatalf("got actions:\n%s\nwant:\n%s", Format(actions), strings.Join(patterns, "\n"))
	}
}

func matches(line, pattern string) bool {
	pieces := strings.Split(pattern, "…")
	line, ok := strings.CutPrefix(line, pieces[0])
	if len(pieces) == 1 {
		return ok && line == ""
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, line, ok = strings.Cut(line, piece)
		}
	}
	return ok && strings.HasSuffix(line, pieces[len(pieces)-1])
}
