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
	clear(s.waited)
	clear(s.hungry)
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
	if !f.Deadline.After(f.Time) {
		wait = "at once, cutting off " + list(roles)
	}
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

func (s *Story) runHeld(facts) entry {
	text := "by the operator: running turns go on, and no new one begins"
	if s.detail == Progress {
		text += "\nlet it go on with: " + s.file.Command("pause", "--off")
	}
	return entry{tone: tty.Warning, verb: "paused", text: text, whole: true}
}

func (*Story) runReleased(facts) entry {
	return entry{tone: tty.Strong, verb: "resumed", text: "by the operator: new turns may begin"}
}

func (*Story) runForked(f facts) entry {
	return entry{tone: tty.Strong, verb: "forked", text: "what is above was copied from run " + f.From}
}

func (s *Story) orgChanged(f facts) entry {
	if len(f.Changes) == 0 {
		return entry{}
	}
	for _, c := range f.Changes {
		if role, ok := roleOf(c); ok {
			s.makeRoom(role)
			s.removed[strings.ToLower(role)] = c.New == ""
		}
	}
	return entry{verb: "changed", text: "the run follows the edited org file\n" + strings.Join(changeLines(f.Changes), "\n"), whole: true}
}

func (s *Story) timeWarning(f facts) entry {
	return entry{tone: tty.Warning, verb: "time", text: "is up in " + span(f.Until.Sub(f.Time)) + ", and " + s.lead + " is told"}
}
