package org

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// RequestKind is what a [Request] wants of a person.
type RequestKind string

// The kinds of request.
const (
	// KindApproval is for one tool call. It outlives its session: the role then stays
	// parked until it is decided.
	KindApproval RequestKind = "approval"
	KindQuestion RequestKind = "question"
	// KindGate denies its role every tool until it is decided.
	KindGate RequestKind = "gate"
	// KindMail is for a message that its role's fence holds back.
	KindMail RequestKind = "mail"
)

// A Request waits for a person.
type Request struct {
	ID     string      `json:"id"`
	Number int         `json:"number"`
	Kind   RequestKind `json:"kind"`
	// Tool is an approval's. Name is a gate's, or says why Message is held.
	Message string `json:"message,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Name    string `json:"name,omitempty"`
	// Text is all that the call would do, or that the agent asks. It is never cut short.
	Text   string `json:"text"`
	Digest string `json:"digest,omitempty"`
	// Kinds are what an approval for the whole run would cover. Without any, that is
	// the very same call.
	Kinds []string `json:"kinds,omitempty"`
	// Paths are the workspace's files that the call would plainly change.
	Paths []string `json:"paths,omitempty"`
	// Judges marks the gate by which the operator confirms the goal.
	Judges bool `json:"judges,omitempty"`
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
		for _, q := range slices.Concat(r.Requests, r.Queries) {
			if !q.Decided && !yield(r, q) {
				return
			}
		}
	}
}

// widened is what an approval of the request for the whole run covers.
func (q *Request) widened() []string {
	if len(q.Kinds) == 0 {
		return []string{q.Digest}
	}
	return q.Kinds
}

func (r *Role) alwaysMay(q *Request) bool {
	return !slices.ContainsFunc(q.widened(), func(kind string) bool { return !slices.Contains(r.Always, kind) })
}

func (d *decision) openRequest(r *Role, q Request, rule string) (id string) {
	q.Number = d.Requests + 1
	q.ID = "p" + strconv.Itoa(q.Number)
	d.emit(r, &requestOpened{Request: q, Rule: rule})
	return q.ID
}

type requestOpened struct {
	Request
	Rule string `json:"rule,omitempty"`
}

func (e *requestOpened) apply(s *State, r *Role) {
	if s.Requests = e.Number; e.Kind == KindApproval {
		r.Requests = append(r.Requests, new(e.Request))
	} else {
		r.Queries = append(r.Queries, new(e.Request))
	}
}

// Rule is a person's answer to a [Request].
type Rule struct {
	// Run, if it is set, must be this run.
	Run     string
	Request string
	// Always widens an approval to the rest of the run.
	Approve, Always bool
	// Reason is passed on to the agent, and so is the Answer to a question.
	Reason, Answer string
	// unattended marks the denial that stands in for a person's.
	unattended bool
}

func (in Rule) decide(d *decision) error {
	if err := errors.Join(checkText("the answer", in.Answer, false), checkText("the reason", in.Reason, false)); err != nil {
		return err
	}
	if in.Run != "" && in.Run != d.Run {
		return fmt.Errorf("%s of run %s no longer waits: another run has begun\n  see what waits now with: agentrt inbox", in.Request, in.Run)
	}
	var others []string
	for r, q := range d.Pending {
		switch {
		case !strings.EqualFold(q.ID, strings.TrimSpace(in.Request)):
			others = append(others, q.ID)
		case q.Kind != KindQuestion && in.Answer != "":
			return fmt.Errorf("%s is not a question\n  deny it, or approve it with: agentrt approve %s", q.ID, q.ID)
		case q.Kind == KindApproval:
			d.decideApproval(r, q, in)
			return nil
		default:
			return d.decideQuery(r, q, in)
		}
	}
	if len(others) == 0 {
		return fmt.Errorf("no request %q waits for a decision, nor does any other", in.Request)
	}
	return fmt.Errorf("no request %q waits for a decision\n  these do: %s", in.Request, prompt.List(others, maxListed))
}

func (d *decision) decideApproval(r *Role, q *Request, in Rule) {
	decided := &requestDecided{ID: q.ID, Approved: in.Approve, Reason: in.Reason, Unattended: in.unattended}
	if in.Always && in.Approve {
		decided.Always = q.widened()
	}
	d.emit(r, decided)
	for asker, other := range d.Pending {
		if other.Kind == KindApproval && d.root(asker).alwaysMay(other) {
			d.emit(asker, &requestDecided{ID: other.ID, Approved: true})
		}
	}
}

type requestDecided struct {
	ID       string `json:"id"`
	Approved bool   `json:"approved"`
	Reason   string `json:"reason,omitempty"`
	Answer   string `json:"answer,omitempty"`
	// Unattended says that it was denied because nobody was there.
	Unattended bool `json:"unattended,omitempty"`
	// Always are the kinds of call that need no approval for the rest of the run.
	Always []string `json:"always,omitempty"`
}

func (e *requestDecided) apply(s *State, r *Role) {
	s.summon(r)
	s.Nudges, s.root(r).Always = 0, append(s.root(r).Always, e.Always...)
	r.closeQuery(e.ID, e.Approved)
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
		if q.Decided && (q.Ask == 0 || r.Phase == Working && r.blockers() > 1) {
			d.closeRequest(r, q)
		}
	}
	for r.Removed && len(r.Queries) > 0 {
		d.emit(r, &requestClosed{ID: r.Queries[0].ID, Withdrawn: true})
	}
}

func (d *decision) closeRequest(r *Role, q *Request) {
	d.emit(r, &requestClosed{ID: q.ID})
	facts := prompt.Facts{"Text": prompt.Clip(q.Text, maxTranscribed), "Approved": q.Approved, "Reason": q.Reason}
	switch rule, reason := d.obstacle(r, q.Paths); {
	case q.Ask == 0:
		d.note(r, "decided", facts)
	case q.Approved && rule != "": // it came up while the call waited
		d.deny(r, q, rule, reason)
	case q.Approved:
		d.tell(r, hostabi.Verdict{Ask: q.Ask, Allow: true})
	default:
		d.tell(r, hostabi.Verdict{Ask: q.Ask, Reason: prompt.Note("denied", facts)})
	}
}

type requestClosed struct {
	ID        string `json:"id"`
	Withdrawn bool   `json:"withdrawn,omitempty"`
}

func (e *requestClosed) apply(s *State, r *Role) {
	i := slices.IndexFunc(r.Requests, func(q *Request) bool { return q.ID == e.ID })
	if i < 0 {
		r.closeQuery(e.ID, false)
		return
	}
	if q := r.Requests[i]; q.Approved && q.Ask == 0 && !e.Withdrawn {
		r.Approved = append(r.Approved, q.Digest)
	}
	if r.Requests = slices.Delete(r.Requests, i, i+1); r.Phase == Working {
		s.dequeue(r)
	}
}
