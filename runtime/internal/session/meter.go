package session

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

// A meter counts the bytes from which unknown usage is estimated.
type meter struct {
	// calls has the granted calls that are not settled, with the size of each one's
	// request, or 0 until that is made.
	calls map[int]int64
	// context is what a CLI's conversation is known to hold, and sent the sum of
	// that over its calls since the last report.
	context, sent int64
	// streamed and whole are two views of the model's output since the last report.
	streamed, whole int64
	// replied says that the current step stores a reply, so its call did not break off.
	replied bool
}

func (m *meter) grant(call int) {
	if m.calls == nil {
		m.calls = map[int]int64{}
	}
	m.calls[call] = 0
}

// observe sees a whole step before its usage is settled, as a reply may follow
// its usage.
func (m *meter) observe(actions []hostabi.Action) {
	output := func(b []byte) {
		m.whole += int64(len(b))
		m.context += int64(len(b))
	}
	m.replied = false
	for _, action := range actions {
		switch a := action.(type) {
		case hostabi.Append:
			m.replied = m.replied || a.Kind == hostabi.EntryReply
		case hostabi.TurnEnded:
			m.replied = m.replied || a.Reason == hostabi.TurnDone
		case hostabi.Text:
			if a.Delta {
				m.streamed += int64(len(a.Body))
			} else {
				output(a.Body)
			}
		case hostabi.AskTool:
			output(a.Body)
		case hostabi.ToolStarted:
			output(a.Body)
		case hostabi.ToolEnded:
			m.context += int64(len(a.Body))
		case hostabi.Called:
			m.sent += m.context
		}
	}
}

func (s *Session) usage(u hostabi.Usage) error {
	m := &s.meter
	if !u.Plausible() {
		return errors.New("a figure is negative or absurd")
	}
	if s.gate != nil && s.gate.counted(u) {
		return nil
	}
	sent := max(m.sent, m.context)
	if u.Call != 0 {
		var granted bool
		if sent, granted = m.calls[u.Call]; !granted {
			return fmt.Errorf("call %d was not granted, or is already settled", u.Call)
		}
		delete(m.calls, u.Call)
		s.checkCount(int(sent), u)
	}
	// The core charges a call that broke off all that it reserved.
	if u.Unknown && (u.Call == 0 || m.replied) {
		guess := spend.Estimate(sent, max(m.streamed, m.whole))
		u.Input, u.Output = max(u.Input, guess.Input-u.CacheRead-u.CacheWrite), max(u.Output, guess.Output)
		u.Unknown, u.Estimated = false, true
	} else if max(u.Input, u.CacheRead, u.CacheWrite, u.Output, u.NanoUSD) > 0 {
		s.progress()
	}
	m.sent, m.streamed, m.whole = 0, 0, 0
	s.report(u)
	return nil
}

// chargeUnreported settles what it can of the usage that a plugin left open. The
// core charges for requests that were made and never settled.
func (s *Session) chargeUnreported() {
	m := &s.meter
	for _, call := range slices.Sorted(maps.Keys(m.calls)) {
		if m.calls[call] == 0 {
			s.report(hostabi.Usage{Call: call})
		}
	}
	// A CLI that was stopped in the middle of a turn never tells what that cost.
	if s.cfg.Runner.Kind == hostabi.KindCLI && s.gate == nil && s.turn.running() && m.sent > 0 {
		guess := spend.Estimate(m.sent, max(m.streamed, m.whole))
		s.report(hostabi.Usage{Input: guess.Input, Output: guess.Output, Estimated: true})
	}
}
