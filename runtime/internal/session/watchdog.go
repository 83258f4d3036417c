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
//
// It counts the ticks of a ticker, which drops those that nobody takes. So a
// machine's sleep, or the host's being suspended, counts as one tick at most.
type watchdog struct {
	ticker *time.Ticker
	period time.Duration
	quiet  time.Duration
}

// feed starts from below zero, as the next tick may come at once.
func (w *watchdog) feed() { w.quiet = -w.period }

func (w *watchdog) rest() {
	if w.ticker != nil {
		w.ticker.Stop()
		w.ticker = nil
	}
}

// watch returns the watchdog's ticks, or nil if the session cannot stall as it
// stands.
func (s *Session) watch() <-chan time.Time {
	const ticksPerLimit, longestPeriod = 20, 5 * time.Second
	w := &s.watchdog
	limit, _, _ := s.patience()
	if limit == 0 {
		w.rest()
		return nil
	}
	if period := min(max(limit/ticksPerLimit, time.Millisecond), longestPeriod); w.ticker == nil || period != w.period {
		w.rest()
		w.ticker, w.period = time.NewTicker(period), period
		w.feed()
	}
	return w.ticker.C
}

// patience says how long the session may go without progress, by which key, and
// what it is doing. It is 0 while the session is idle or waits for the host: for
// a person, or for a tool that has a limit of its own.
func (s *Session) patience() (limit time.Duration, key, doing string) {
	switch {
	case s.phase == opening:
		return s.cfg.Stall, "stall", "starting"
	case s.phase != open, !s.turn.running(), len(s.asks) > 0, len(s.toolbox.calls) > 0, s.gate.waits():
		return 0, "", ""
	case len(s.turn.tools) == 0:
		return s.cfg.Stall, "stall", "waiting for the model"
	}
	doing = "running " + strings.Join(slices.Sorted(maps.Values(s.turn.tools)), ", ")
	if s.cfg.StallCoversTools {
		return s.cfg.Stall, "stall", doing
	}
	return s.cfg.ToolStall, "tool_stall", doing
}

func (s *Session) tick() {
	limit, key, doing := s.patience()
	if s.watchdog.quiet += s.watchdog.period; s.watchdog.quiet < limit {
		return
	}
	where := "under [limits]"
	if key == "stall" {
		where += ", or for its provider"
	}
	s.fail(hostabi.Fail{
		Class:   hostabi.FailCrash,
		Message: fmt.Sprintf("no progress for %s while %s", limit, doing),
		Hint:    fmt.Sprintf("if that is normal here, raise %s %s", key, where),
	})
}

// checkAlive fails a session whose plugin owes the host something and has
// nothing left that could wake it.
func (s *Session) checkAlive() {
	owes := s.phase == opening || s.phase == open && s.turn.running()
	if owes && len(s.processes)+len(s.requests)+len(s.timers)+len(s.asks)+len(s.toolbox.calls) == 0 {
		s.crash("runner " + s.cfg.Runner.Name + " stopped in the middle of its work, with nothing to wait for")
	}
}
