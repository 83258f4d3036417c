package view

import (
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
)

const (
	// staggered is the reason of the routine wait that spreads out heavy starts.
	staggered = "other agents are starting"
	// notableWait is the shortest wait for memory whose end is told.
	notableWait = 3 * time.Second
	// notablePause is the least that a pause, or its extension, must last to be worth advice.
	notablePause = time.Minute
)

var budgetNames = map[string]string{"run": "the run's budget", "day": "today's budget", "role": "its own budget"}

func (*Story) budgetWarning(f facts) entry {
	return entry{tone: tty.Warning, verb: "nears", text: "the end of " + budgetNames[f.Scope] + ": " + f.Text}
}

func (s *Story) budgetExhausted(f facts) entry {
	f.turn.failure = f.Reason
	hint := f.Hint
	if s.detail == Progress {
		hint += ", and apply that with: " + s.file.Command("reload")
	}
	return entry{tone: tty.Bad, verb: "stops", text: "because " + join("\n", f.Reason, hint), whole: true}
}

// callWaiting is told once for each role, since near a budget's end every call waits.
func (s *Story) callWaiting(f facts) entry {
	if s.waited[f.Role] {
		return entry{}
	}
	s.waited[f.Role] = true
	return entry{tone: tty.Faint, verb: "waits", text: "for other calls to end: what is left of the budget cannot cover them all at once"}
}

// providerPaused is silent about the small extensions that come of each role's own refusal.
func (s *Story) providerPaused(f facts) entry {
	if told, ok := s.pauses[f.Provider]; ok && f.Until.Sub(told) < notablePause {
		return entry{}
	}
	s.pauses[f.Provider] = f.Until
	text := "provider " + f.Provider + " " + reset(f.Time, f.Until) + ": " + f.Reason
	if s.detail == Progress && f.Until.Sub(f.Time) >= notablePause {
		text += "\n" + endEarly(s.file)
	}
	return entry{tone: tty.Warning, verb: "paused", text: text, whole: true}
}

func (s *Story) providerResumed(f facts) entry {
	delete(s.pauses, f.Provider)
	return entry{verb: "resumed", text: "provider " + f.Provider}
}

func (*Story) agentMoved(f facts) entry {
	if f.Fallback {
		return entry{tone: tty.Warning, verb: "moves", text: "to its fallback, provider " + f.Provider + ", and starts from a briefing"}
	}
	return entry{verb: "moves", text: "back to provider " + f.Provider + ", and starts from a briefing"}
}

func (s *Story) memoryAwaited(f facts) entry {
	if s.hungry[f.Role] = f.Time; f.Reason == staggered {
		return entry{}
	}
	return entry{tone: tty.Faint, verb: "waits", text: "for memory: " + f.Reason}
}

func (s *Story) agentAdmitted(f facts) entry {
	since, ok := s.hungry[f.Role]
	if delete(s.hungry, f.Role); !ok || f.Time.Sub(since) < notableWait {
		return entry{}
	}
	return entry{tone: tty.Faint, verb: "waited", text: span(f.Time.Sub(since)) + " for memory"}
}

func (*Story) memoryPressure(f facts) entry {
	if f.On {
		return entry{tone: tty.Warning, verb: "memory", text: pressure}
	}
	return entry{verb: "memory", text: "is no longer short"}
}
