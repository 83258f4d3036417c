package session

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/hostabi"
)

// A watchdog measures the time since the last progress. Only the model or a
// tool makes progress: other output, retries and heartbeats do not.
type watchdog struct {
	fed   time.Time
	timer *time.Timer
}

func (w *watchdog) feed() { w.fed = time.Now() }

// watch returns a channel that fires when the session has stalled, or nil if it
// cannot stall as it stands.
func (s *Session) watch() <-chan time.Time {
	limit, _, _ := s.patience()
	if limit == 0 {
		return nil
	}
	// The monotonic clock stands still while the machine sleeps.
	left := limit - time.Since(s.watchdog.fed)
	if s.watchdog.timer == nil {
		s.watchdog.timer = time.NewTimer(left)
	} else {
		s.watchdog.timer.Reset(left)
	}
	return s.watchdog.timer.C
}

// patience says how long the session may go without progress, by which key, and
// what it is doing. It is 0 while the session is idle or waits for the host: for
// a person, or for a tool that has a limit of its own.
func (s *Session) patience() (limit time.Duration, key, doing string) {
	switch {
	case s.phase == opening:
		return s.cfg.Stall, "stall", "starting"
	case s.phase != open, !s.turn.running, len(s.asks) > 0, len(s.toolbox.calls) > 0:
		return 0, "", ""
	case len(s.turn.tools) > 0:
		return s.cfg.ToolStall, "tool_stall", "running " + strings.Join(slices.Sorted(maps.Values(s.turn.tools)), ", ")
	}
	return s.cfg.Stall, "stall", "waiting for the model"
}

func (s *Session) stalled() {
	limit, key, doing := s.patience()
	s.fail(hostabi.Fail{
		Class:   hostabi.FailCrash,
		Message: fmt.Sprintf("no progress for %s while %s", limit, doing),
		Hint:    fmt.Sprintf("if that is normal here, raise %s under [limits]", key),
	})
}

// checkAlive fails a session whose plugin owes the host something and has
// nothing left that could wake it.
func (s *Session) checkAlive() {
	owes := s.phase == opening || s.phase == open && s.turn.running
	if owes && len(s.processes)+len(s.requests)+len(s.timers)+len(s.asks)+len(s.toolbox.calls) == 0 {
		s.crash("runner " + s.cfg.Runner.Name + " stopped in the middle of its work, with nothing to wait for")
	}
}
