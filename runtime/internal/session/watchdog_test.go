package session

import (
	"testing"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/gateway"
)

func TestOnlyTheModelOrAToolResetsTheStallTimer(t *testing.T) {
	resets := func(happen func(*Session)) bool {
		s := &Session{phase: open, turn: turn{start: prompted}, watchdog: watchdog{quiet: time.Hour}}
		happen(s)
		return s.watchdog.quiet < time.Hour
	}
	for _, c := range []struct {
		report hostabi.Action
		want   bool
	}{
		{hostabi.Text{Delta: true}, true}, {hostabi.Called{}, true}, {hostabi.ToolStarted{}, true},
		{hostabi.Log{}, false}, {hostabi.ContextFill{}, false}, {hostabi.TurnStarted{}, false},
	} {
		if got := resets(func(s *Session) { s.follow(c.report) }); got != c.want {
			t.Errorf("%T resets it: %t", c.report, got)
		}
	}
	for _, settled := range []gateway.Settlement{{Status: 200, Usage: hostabi.Usage{Output: 1}}, {Status: 503}} {
		if got := resets(func(s *Session) { (&gate{s: s}).settle(settled) }); got != (settled.Status == 200) {
			t.Errorf("a call with status %d resets it: %t", settled.Status, got)
		}
	}
}
