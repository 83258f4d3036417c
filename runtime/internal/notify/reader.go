package notify

import (
	"fmt"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// longestQuote is more than any message has room for.
const longestQuote = 4 << 10

// outageEvery is how often an outage is told, since a service resumes the run again and again.
const outageEvery = time.Hour

// facts are the fields of the events that matter here.
type facts struct {
	ID, Kind, Name, Text, Reason, Hint, Scope, State, Cause string
	Pauses                                                  bool
	Result                                                  struct{ Summary string }
}

var wishes = map[string]string{
	"approval": "needs an approval",
	"question": "has a question",
	"gate":     "waits at a gate",
	"mail":     "has mail that is held for review",
}

// A reader turns a run's events, in order, into changes to an outbox.
type reader struct {
	org string
	// failed says that an agent's failure is pausing the run.
	failed bool
}

// read returns nil for an event that changes nothing.
func (r *reader) read(e api.Event) (change func(*contents), err error) {
	var f facts
	switch e.Type {
	case "request.opened", "request.decided", "request.closed", "budget.warning", "budget.exhausted", "agent.failed", "run.paused", "run.ended":
		if err := e.Decode(&f); err != nil {
			return nil, err
		}
	default:
		return nil, nil
	}

	n := notice{Source: source{Org: r.org, Run: e.Run, Seq: e.Seq, Time: e.Time, Type: e.Type, Role: e.Role}}
	switch e.Type {
	case "request.decided", "request.closed":
		return func(c *contents) { c.withdraw(func(s source) bool { return s.Run == e.Run && s.Request == f.ID }) }, nil
	case "agent.failed":
		r.failed = r.failed || f.Pauses
		return nil, nil
	case "request.opened":
		wish, known := wishes[f.Kind]
		if !known {
			wish = "needs a decision"
		}
		n.Source.Request = f.ID
		n.Headline, n.Quote, n.Next = fmt.Sprintf("%s %s (%s)", code(e.Role), wish, f.ID), f.Name+"\n"+f.Text, "Read and decide it with `agentrt inbox`"
	case "budget.warning":
		whose := map[string]string{"run": "the run's budget", "day": "today's budget", "role": "the budget of " + code(e.Role)}[f.Scope]
		n.Headline, n.Quote = whose+" is nearly spent", f.Text
	case "budget.exhausted":
		n.Headline, n.Quote = code(e.Role)+" has stopped at its budget", f.Reason+"\n"+f.Hint
	case "run.paused":
		// One that the operator asked for, or that only marks a kill, has no next step.
		needsSomeone := f.Hint != "" || r.failed
		if r.failed = false; !needsSomeone {
			return nil, nil
		}
		n.Source.State = string(api.Paused)
		n.Headline, n.Quote, n.Next = "the run is paused, and needs you", f.Reason+"\n"+f.Hint, "Continue it with `agentrt run`"
	case "run.ended":
		n.Source.State = f.State
		n.Headline, n.Quote, n.Next = "the run ended: "+f.State, f.Result.Summary+"\n"+f.Reason, "See more with `agentrt report "+e.Run+"`"
	}
	n.Quote = prompt.Head(n.Quote, longestQuote)
	return func(c *contents) {
		if e.Type == "run.ended" {
			c.withdraw(func(s source) bool { return s.Run == e.Run && s.Request != "" })
		}
		if f.Cause == string(org.Outage) {
			if e.Time.Sub(c.Outage) < outageEvery {
				return
			}
			c.Outage = e.Time
		}
		c.add(n)
	}, nil
}
