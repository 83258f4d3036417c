package org

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// A Request asks a person to approve one tool call. It outlives its session:
// the role then stays parked until the request is decided.
type Request struct {
	ID     string `json:"id"`
	Number int    `json:"number"`
	Tool   string `json:"tool"`
	// Text is all that the call would do. It is never cut short.
	Text   string `json:"text"`
	Digest string `json:"digest"`
	// Ask is what the session waits on, or 0 once that session is gone.
	Ask int `json:"ask,omitempty"`

	Decided  bool   `json:"decided,omitempty"`
	Approved bool   `json:"approved,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

func (r *Role) undecided() bool {
	return slices.ContainsFunc(r.Requests, func(q *Request) bool { return !q.Decided })
}

// Pending calls yield for each request that waits for a person.
func (s *State) Pending(yield func(*Role, *Request) bool) {
	for _, r := range s.asking.sorted() {
		for _, q := range r.Requests {
			if !q.Decided && !yield(r, q) {
				return
			}
		}
	}
}

func (in Judged) decide(d *decision) error {
	r := d.agent(in.Origin)
	if r == nil {
		return nil
	}
	text := describeOperations(in.Operations)
	allow := func(e *policyAllowed) {
		e.Tool, e.Text = in.Tool, prompt.Clip(text, maxTranscribed)
		e.Writes = slices.ContainsFunc(in.Operations, func(op hostabi.Operation) bool { return op.Kind == hostabi.OpWrite })
		d.emit(r, e)
		d.tell(r, hostabi.Verdict{Ask: in.Ask, Allow: true})
	}
	switch {
	case r.Phase != Working:
		d.tell(r, hostabi.Verdict{Ask: in.Ask, Reason: "Not run: your turn is over."})
	case r.summarising():
		d.tell(r, hostabi.Verdict{Ask: in.Ask, Reason: prompt.Note("summarise_first", nil)})
	case in.Ruling == Allow:
		allow(&policyAllowed{Rule: in.Rule})
	case in.Ruling == Deny:
		d.emit(r, &policyDenied{Tool: in.Tool, Text: prompt.Clip(text, maxTranscribed), Rule: in.Rule, Reason: in.Reason})
		d.tell(r, hostabi.Verdict{Ask: in.Ask, Reason: in.Reason})
	case slices.Contains(r.Approved, in.Digest):
		allow(&policyAllowed{Rule: "approval", Digest: in.Digest})
	default:
		number := d.Requests + 1
		d.emit(r, &requestOpened{Kind: "approval", Rule: in.Rule, Request: Request{
			ID: "p" + strconv.Itoa(number), Number: number, Tool: in.Tool, Text: text, Digest: in.Digest, Ask: in.Ask,
		}})
	}
	return nil
}

func describeOperations(ops []hostabi.Operation) string {
	lines := make([]string, len(ops))
	for i, op := range ops {
		lines[i] = fmt.Sprintf("%s: %s", op.Kind, op.Target)
	}
	return strings.Join(lines, "\n")
}

type policyAllowed struct {
	Tool   string `json:"tool"`
	Text   string `json:"text"`
	Rule   string `json:"rule,omitempty"`
	Writes bool   `json:"writes,omitempty"`
	// Digest names the earlier approval that this uses up.
	Digest string `json:"digest,omitempty"`
}

func (e *policyAllowed) apply(s *State, r *Role) {
	if e.Writes {
		s.moved(r)
	}
	r.Approved = without(r.Approved, e.Digest)
}

type policyDenied struct {
	Tool   string `json:"tool"`
	Text   string `json:"text"`
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

func (*policyDenied) apply(*State, *Role) {}

type requestOpened struct {
	Request
	Kind string `json:"kind"`
	Rule string `json:"rule,omitempty"`
}

func (e *requestOpened) apply(s *State, r *Role) {
	request := e.Request
	s.Requests, r.Requests = e.Number, append(r.Requests, &request)
}

// UnknownRequestError refuses a [Rule] for a request that does not wait.
type UnknownRequestError struct {
	ID      string
	Waiting []string
}

func (e *UnknownRequestError) Error() string {
	if len(e.Waiting) == 0 {
		return fmt.Sprintf("no request %q waits for a decision, nor does any other", e.ID)
	}
	return fmt.Sprintf("no request %q waits for a decision\n  these do: %s", e.ID, prompt.List(e.Waiting, maxListed))
}

func (in Rule) decide(d *decision) error {
	unknown := &UnknownRequestError{ID: in.Request}
	for r, q := range d.Pending {
		if strings.EqualFold(q.ID, in.Request) {
			d.emit(r, &requestDecided{ID: q.ID, Approved: in.Approve, Reason: in.Reason})
			return nil
		}
		unknown.Waiting = append(unknown.Waiting, q.ID)
	}
	return unknown
}

type requestDecided struct {
	ID       string `json:"id"`
	Approved bool   `json:"approved"`
	Reason   string `json:"reason,omitempty"`
}

func (e *requestDecided) apply(s *State, r *Role) {
	s.summon(r)
	for _, q := range r.Requests {
		if q.ID == e.ID {
			q.Decided, q.Approved, q.Reason = true, e.Approved, e.Reason
		}
	}
}

// closeRequests passes on the decisions that need no slot: all but the last of
// a live agent, which puts it back to work.
func (d *decision) closeRequests(r *Role) {
	for _, q := range slices.Clone(r.Requests) {
		if q.Decided && (q.Ask == 0 || r.Phase == Working && len(r.Requests) > 1) {
			d.closeRequest(r, q)
		}
	}
}

func (d *decision) closeRequest(r *Role, q *Request) {
	d.emit(r, &requestClosed{ID: q.ID})
	facts := prompt.Facts{"Text": prompt.Clip(q.Text, maxTranscribed), "Approved": q.Approved, "Reason": q.Reason}
	switch {
	case q.Ask == 0:
		d.note(r, "decided", facts)
	case q.Approved:
		d.tell(r, hostabi.Verdict{Ask: q.Ask, Allow: true})
	default:
		d.tell(r, hostabi.Verdict{Ask: q.Ask, Reason: prompt.Note("denied", facts)})
	}
}

func (d *decision) withdraw(r *Role, ask int) {
	if ask != 0 && d.waitsForCall(r, ask) {
		d.emit(r, &callWithdrawn{Ask: ask})
	}
	// A closing session withdraws everything, but the person's answer still counts.
	if i := slices.IndexFunc(r.Requests, func(q *Request) bool { return q.Ask == ask }); i >= 0 && ask != 0 && r.Phase != Closing {
		d.emit(r, &requestClosed{ID: r.Requests[i].ID, Withdrawn: true})
	}
}

type requestClosed struct {
	ID        string `json:"id"`
	Withdrawn bool   `json:"withdrawn,omitempty"`
}

func (e *requestClosed) apply(s *State, r *Role) {
	i := slices.IndexFunc(r.Requests, func(q *Request) bool { return q.ID == e.ID })
	if q := r.Requests[i]; q.Approved && q.Ask == 0 && !e.Withdrawn {
		r.Approved = append(r.Approved, q.Digest)
	}
	if r.Requests = slices.Delete(r.Requests, i, i+1); r.Phase == Working {
		s.dequeue(r)
	}
}
