package session

import (
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// interruptGrace is how long a plugin has to end a turn before its session is
// closed instead.
const interruptGrace = 10 * time.Second

// turn is what the session knows of the turn that is running.
type turn struct {
	start start
	// recognised says that the plugin has made sense of something in it.
	recognised bool
	// tools has the names of a CLI's own running tools, by call.
	tools  map[string]string
	failed failures
}

// A start is how a turn began.
type start int

const (
	notStarted start = iota
	prompted
	unprompted // the agent began it by itself
)

func (t turn) running() bool { return t.start != notStarted }

// hear takes an event from the core.
func (s *Session) hear(event hostabi.Event) {
	switch e := event.(type) {
	case hostabi.Prompt:
		if s.phase >= closing {
			return
		}
		if len(s.notes) > 0 {
			e.Body, s.notes = prompt.WithNotes(e.Body, s.notes), nil
		}
		event, s.turn.start = e, prompted
		s.meter.context += int64(len(e.Body))
		s.stored = stored{}
		s.watchdog.feed()
	case hostabi.Steer:
		if s.turn.start != prompted {
			// Its turn has ended, or is not one that the core asked for.
			s.report(hostabi.Dropped{Prompt: e.ID})
			return
		}
		s.meter.context += int64(len(e.Body))
	case hostabi.Interrupt:
		if s.interruptedAt = s.hostID; !s.interrupt() {
			return
		}
	case hostabi.Granted:
		s.meter.grant(e.Call)
		s.stored = stored{}
		if ask, waits := s.asks[e.Ask].(hostabi.AskCall); waits {
			s.gauge = gauge{bytes: ask.Bytes}
		}
		if s.gate.grant(e) {
			return
		}
		if !s.answered(e.Ask) {
			delete(s.meter.calls, e.Call)
			s.report(hostabi.Usage{Call: e.Call})
			return
		}
	case hostabi.Verdict:
		if s.toolJudged(e) || !s.answered(e.Ask) {
			return
		}
	case hostabi.ToolResult:
		s.toolAnswered(e)
		return
	}
	s.send(event)
}

// interrupt reports whether the plugin is to be told.
func (s *Session) interrupt() bool {
	switch {
	case !s.turn.running() || s.phase != open:
		return false
	case !s.cfg.Runner.Has(hostabi.FeatureInterrupt):
		s.close(false)
		return false
	case s.timers[interruptTimer] == nil:
		s.after(interruptTimer, interruptGrace, func() { s.close(false) })
	}
	return true
}

// follow keeps up with a report, and passes it on to the core.
func (s *Session) follow(action hostabi.Action) {
	switch a := action.(type) {
	case hostabi.Ready:
		s.phase = max(s.phase, open)
		s.berth.Show(machine.Ready)
		s.raiseContext() // to what an earlier session measured
	case hostabi.TurnStarted:
		if !s.turn.running() {
			s.turn.start = unprompted
			s.watchdog.feed()
		}
	case hostabi.TurnEnded:
		if !s.endTurn(a) {
			return
		}
		defer s.leaveIfAsked()
	case hostabi.Text:
		if s.progress(); a.Delta {
			return
		}
	case hostabi.ContextFill:
		s.gauge.used = min(max(a.Used, 0), hostabi.MaxFigure)
		s.raiseContext()
	case hostabi.Called:
		if s.progress(); s.gate != nil {
			return // the gateway has counted it
		}
	case hostabi.ToolStarted:
		s.progress()
		if s.turn.tools == nil {
			s.turn.tools = map[string]string{}
		}
		s.turn.tools[a.ToolCall] = a.Name
	case hostabi.ToolEnded:
		s.progress()
		s.turn.failed = nil // it may have mended what the host's tools failed on
		delete(s.turn.tools, a.ToolCall)
		defer s.explainOutput(a.Body)
	}
	s.report(action)
}

// raiseContext lets estimates count what the host never sees, such as a CLI's
// own instructions and tools.
func (s *Session) raiseContext() {
	s.meter.context = max(s.meter.context, s.gauge.used*spend.BytesPerToken)
}

func (s *Session) progress() {
	s.turn.recognised = true
	s.confirmServed()
	s.watchdog.feed()
}

// endTurn reports whether the end stands.
func (s *Session) endTurn(end hostabi.TurnEnded) bool {
	// A CLI whose protocol has changed, or that swallows an error, looks like this.
	if end.Reason == hostabi.TurnDone && s.turn.start == prompted && !s.turn.recognised && s.cfg.Runner.Has(hostabi.FeatureTools) {
		s.crash("its turn ended with nothing that runner " + s.cfg.Runner.Name + " recognised")
		return false
	}
	if !s.save() {
		return false
	}
	s.turn, s.berth.worked = turn{}, true
	s.confirmServed()
	s.stopTimer(interruptTimer)
	clear(s.asks)
	s.withdrawCalls()
	return true
}

// crash fails the session, with the end of what its program last wrote to stderr.
func (s *Session) crash(cause string) {
	if s.stderr != nil {
		if tail := s.stderr.String(); tail != "" {
			cause += "; the end of its stderr:\n" + tail
		}
	}
	s.fail(hostabi.Fail{Class: hostabi.FailCrash, Message: cause})
}
