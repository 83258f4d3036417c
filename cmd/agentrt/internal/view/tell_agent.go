package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
)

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
	return entry{tone: tty.Faint, verb: "begins", text: "on " + seat(f.Provider, f.Model), minor: true}
}

func (s *Story) agentWaiting(f facts) entry {
	switch f.For {
	case "slot":
		key := "limits.max_concurrent"
		if f.Provider != "" {
			key = "providers." + f.Provider + ".max_concurrent"
		}
		return entry{tone: tty.Faint, verb: "waits", text: "for a slot: as many agents are at work as may be (" + key + ")", minor: true}
	case "memory":
		return s.memoryAwaited(f)
	case "worker":
		return entry{tone: tty.Warning, verb: "waits", text: "for a worker: " + f.Reason, whole: true}
	}
	return entry{tone: tty.Faint, verb: "waits", text: "for " + f.For}
}

func (*Story) agentPlaced(f facts) entry {
	if f.Worker == "" {
		return entry{tone: tty.Faint, verb: "works", text: "on this machine"}
	}
	return entry{tone: tty.Faint, verb: "works", text: "on worker " + f.Worker}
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
	case !f.Until.IsZero() && (f.Class == "rate_limit" || f.Class == "quota"):
		return entry{} // it is told as its provider's pause
	case !f.Until.IsZero():
		e.tone, e.text = tty.Warning, "and tries again "+retry(f.Time, f.Until)+": "+e.text
	}
	return e
}

func (s *Story) agentGivenUp(f facts) entry {
	if s.removed[strings.ToLower(f.Role)] {
		return entry{verb: "leaves", text: "the run, since the org file no longer has it"}
	}
	e := entry{tone: tty.Bad, verb: "is out", text: "of service, and its manager is told", whole: true}
	if f.Reason != f.turn.failure {
		e.text = "of service: " + join("\n", f.Reason, f.Hint)
	}
	return e
}

func (s *Story) agentSaid(f facts) entry {
	f.turn.said = strings.Clone(safe.Clip(f.Text, plainColumns))
	return logged(remark("says"))(s, f)
}

func remark(verb string) teller {
	return func(_ *Story, f facts) entry {
		return entry{tone: tty.Faint, verb: verb, text: f.Text, whole: true, minor: true}
	}
}

// conversationTrimmed is told once a turn, since a full conversation is trimmed
// for each call.
func (*Story) conversationTrimmed(f facts) entry {
	if f.turn.trimmed {
		return entry{}
	}
	f.turn.trimmed = true
	return entry{tone: tty.Faint, verb: "trims", text: "old tool output from its conversation, to keep within its context"}
}

func (*Story) conversationCrowded(f facts) entry {
	if f.Stage != "writing" {
		return entry{}
	}
	return entry{tone: tty.Faint, verb: "sums up", text: "its work, to go on in a fresh conversation"}
}

func (*Story) conversationReset(f facts) entry {
	if f.Reason == "" || f.get("blank").Bool() {
		return entry{}
	}
	return entry{tone: tty.Warning, verb: "restarts", text: "its conversation from a briefing: " + f.Reason}
}

func (*Story) turnInterrupted(f facts) entry {
	return entry{tone: tty.Warning, verb: "is halted", text: "after " + plural(f.Calls, "model call") + " in one turn (limits.max_calls)"}
}

func (*Story) replacementBegun(f facts) entry {
	text := "a new agent, on the order of " + cmp.Or(f.By, "the operator")
	return entry{tone: tty.Warning, verb: "will get", text: join(": ", text, f.Reason)}
}

func (*Story) agentReplaced(f facts) entry {
	*f.turn = turn{begun: true}
	return entry{verb: "begins", text: "anew, on " + seat(f.Provider, f.Model)}
}

func (*Story) replacementReady(facts) entry {
	return entry{tone: tty.Faint, verb: "is ready", text: "with the role's mail, tasks and workspace"}
}

func (*Story) replacementFailed(f facts) entry {
	return entry{tone: tty.Bad, verb: "is back", text: "as before, since its replacement failed: " + join("\n", f.Reason, f.Hint), whole: true}
}

func (*Story) contextSized(f facts) entry {
	if warning := f.get("warning").Str; warning != "" {
		return entry{tone: tty.Warning, verb: "warning", text: join("\n", warning, f.Hint), whole: true}
	}
	if f.get("basis").Str != "server" {
		return entry{}
	}
	return entry{tone: tty.Faint, verb: "has", text: fmt.Sprintf("a context of %d tokens, as its server tells", f.get("tokens").Int())}
}

func (*Story) turnStuck(f facts) entry {
	text := fmt.Sprintf("since the same call to %s has failed %d times: %s", f.Tool, f.get("times").Int(), f.Reason)
	return entry{tone: tty.Warning, verb: "is halted", text: text}
}
