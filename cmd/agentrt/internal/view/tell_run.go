package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

func (*Story) runStarted(f facts) entry {
	return entry{tone: tty.Strong, verb: "started", text: "run " + f.Run + ": " + f.Goal}
}

func (s *Story) runResumed(f facts) entry {
	e := entry{tone: tty.Strong, verb: "resumed", text: "nobody had work in hand"}
	if len(f.Roles) > 0 {
		e.text = "bringing back " + list(f.Roles)
	}
	// Progress hears of an earlier stop only if nobody was there to report it.
	if s.detail == Progress && s.stop != "" {
		e.text = "the run had stopped because " + s.stop + "; " + e.text
	}
	s.stop = ""
	return e
}

// runStopping says nothing of a stop that is over at once: the end says why.
func (s *Story) runStopping(f facts) entry {
	s.stop = f.Reason
	roles, why := f.Roles, f.Reason
	if f.State != api.Paused {
		roles = slices.DeleteFunc(roles, func(id string) bool { return id == s.lead })
		why = "the outcome is " + string(f.State)
	}
	if len(roles) == 0 {
		return entry{}
	}
	wait := fmt.Sprintf("waiting up to %s for %s to finish", span(f.Deadline.Sub(f.Time)), list(roles))
	return entry{tone: tty.Warning, verb: "stopping", text: wait + ": " + join("\n", why, f.Hint), whole: true}
}

func (*Story) runPaused(f facts) entry {
	return entry{tone: tty.Warning, verb: "paused", text: join("\n", f.Reason, f.Hint, cutOff(f.Cut)), whole: true}
}

func (*Story) runEnded(f facts) entry {
	text := join("\n", f.Result.Summary, f.Reason, f.Hint, cutOff(f.Cut))
	return entry{tone: toneOf(f.State), verb: string(f.State), text: text, whole: true}
}

func cutOff(roles []string) string {
	if len(roles) == 0 {
		return ""
	}
	return "cut off: " + list(roles)
}

func (s *Story) runIdle(f facts) entry {
	return entry{tone: tty.Warning, verb: "idle", text: fmt.Sprintf("nobody is working, so %s is reminded (%d)", s.lead, f.Count)}
}

func (*Story) orgChanged(facts) entry {
	return entry{verb: "changed", text: "the org file was edited, and the run now follows it"}
}

// agentStarted is told once for each role, since one that is parked between its
// turns starts again for each.
func (s *Story) agentStarted(f facts) entry {
	if f.turn.begun {
		return entry{}
	}
	f.turn.begun = true
	if s.detail == Progress && f.Role != s.lead {
		return entry{} // the task or mail that woke it has a line
	}
	return entry{tone: tty.Faint, verb: "begins", text: "on " + join(", ", "provider "+f.Provider, model(f.Model))}
}

func (*Story) agentWaiting(f facts) entry {
	if f.For == "slot" {
		return entry{tone: tty.Faint, verb: "waits", text: "for a slot: limits.max_concurrent agents are at work"}
	}
	return entry{tone: tty.Faint, verb: "waits", text: "for " + f.For}
}

func (*Story) agentSlow(facts) entry {
	return entry{tone: tty.Warning, verb: "is slow", text: "to start, so the others come back without waiting for it"}
}

func (s *Story) agentFailed(f facts) entry {
	e := entry{tone: tty.Bad, verb: "fails", text: join("\n", f.Reason, f.Hint), whole: true}
	f.turn.failure = f.Reason
	switch {
	case f.Pauses && (s.stop == "" || strings.Contains(s.stop, f.Reason)):
		return entry{} // it is the reason of the pause, and told as that
	case !f.Until.IsZero():
		e.tone, e.text = tty.Warning, "and tries again "+retry(f.Time, f.Until)+": "+f.Reason
	}
	return e
}

func (*Story) agentGivenUp(f facts) entry {
	e := entry{tone: tty.Bad, verb: "is out", text: "of service, and its manager is told", whole: true}
	if f.Reason != f.turn.failure {
		e.text = "of service: " + join("\n", f.Reason, f.Hint)
	}
	return e
}

func remark(verb string) teller {
	return func(_ *Story, f facts) entry { return entry{tone: tty.Faint, verb: verb, text: f.Text, whole: true} }
}

func (*Story) conversationReset(f facts) entry {
	if f.Reason == "" {
		return entry{}
	}
	return entry{tone: tty.Warning, verb: "restarts", text: "its conversation from a briefing: " + f.Reason}
}

func (*Story) turnInterrupted(f facts) entry {
	return entry{tone: tty.Warning, verb: "is halted", text: "after " + plural(f.Calls, "model call") + " in one turn (limits.max_calls)"}
}
