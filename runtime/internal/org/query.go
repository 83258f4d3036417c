package org

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// A query is a [Request] that blocks no call: its agent is told at once that the
// operator has it, and gets the decision as mail.

const (
	// maxQueries is how many questions a role may have open.
	maxQueries = 10
	maxQuery   = 16 << 10
)

type askHumanArgs struct {
	Question string `json:"question"`
}

func (d *decision) askHuman(r *Role, args askHumanArgs) (string, error) {
	if err := cmp.Or(d.mayAskPerson(), checkQuery("question", args.Question)); err != nil {
		return "", err
	}
	if count(r.Queries, func(q *Request) bool { return q.Kind == KindQuestion }) >= maxQueries {
		return "", fmt.Errorf("the operator has yet to answer %d questions of yours; end your turn and wait", maxQueries)
	}
	id := d.openRequest(r, Request{Kind: KindQuestion, Text: args.Question}, "")
	return prompt.Note("asked_human", prompt.Facts{"ID": id}), nil
}

type gateArgs struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

func (d *decision) gate(r *Role, args gateArgs) (string, error) {
	if err := d.mayAskPerson(); err != nil {
		return "", err
	}
	if err := errors.Join(checkText("name", args.Name, true), checkQuery("description", args.Description)); err != nil {
		return "", err
	}
	id := d.openRequest(r, Request{Kind: KindGate, Name: prompt.Line(args.Name), Text: args.Description}, "")
	return prompt.Note("gate_opened", prompt.Facts{"ID": id}), nil
}

func checkQuery(name, text string) error {
	if len(text) > maxQuery {
		return fmt.Errorf("%s has %d bytes and the limit is %d; put the detail in a file, and name that", name, len(text), maxQuery)
	}
	return checkText(name, text, true)
}

func (r *Role) query(kind RequestKind) *Request {
	return find(r.Queries, func(q *Request) bool { return q.Kind == kind })
}

// gated returns why r may use no tool, or nothing. A gate also stops its role's sub-agents.
func (s *State) gated(r *Role) string {
	if q := s.root(r).query(KindGate); q != nil {
		return prompt.Note("gated", prompt.Facts{"ID": q.ID, "Name": q.Name})
	}
	return ""
}

// behindGate reports whether a turn would be of no use to r. The operator can still
// talk to it.
func (s *State) behindGate(r *Role) bool {
	return s.root(r).query(KindGate) != nil && !slices.ContainsFunc(r.Owed, r.Mail.Has)
}

// keepAtGate follows a refused call. A sub-agent that ends its turn for a gate is not done,
// so it is given mail, which cannot wake it until the gate is decided.
func (d *decision) keepAtGate(r *Role) {
	if r.Child != nil && r.Child.open() && d.gated(r) != "" && !r.Mail.Has(gateNote) {
		d.sendNote(r, &noteSent{ID: gateNote, Text: d.gated(r)})
	}
}

// decideQuery checks that the decision fits the request, and tells the agent.
func (d *decision) decideQuery(r *Role, q *Request, in Rule) error {
	answered := strings.TrimSpace(in.Answer) != ""
	switch {
	case in.Always:
		return fmt.Errorf("%s is not for a tool call, so it cannot be widened\n  decide it without --always", q.ID)
	case q.Kind == KindQuestion && in.Approve && !answered:
		return fmt.Errorf("%s is a question\n  answer it with: agentrt answer %s TEXT", q.ID, q.ID)
	}
	in.Approve = in.Approve || answered
	d.tellDecision(r, q, in)
	return nil
}

func (d *decision) tellDecision(r *Role, q *Request, in Rule) {
	decided := &requestDecided{ID: q.ID, Approved: in.Approve, Reason: in.Reason, Answer: in.Answer, Unattended: in.unattended}
	if d.emit(r, decided); q.Kind == KindMail {
		return
	}
	if q.Judges {
		d.heedOperator(decided.Approved, in.Reason)
		return
	}
	facts := prompt.Facts{"Request": q, "Approved": decided.Approved, "Reason": in.Reason, "Answer": in.Answer}
	text := prompt.Note(string(q.Kind)+"_decided", facts)
	d.sendNote(r, &noteSent{Text: text, Urgent: true})
	for _, c := range d.descendants(r) {
		if d.touch(c); q.Kind == KindGate && c.Mail.Has(gateNote) {
			d.sendNote(c, &noteSent{ID: gateNote, Text: text + "\n" + prompt.Note("past_gate", nil), Urgent: true})
		}
	}
}

func (r *Role) closeQuery(id string, approved bool) {
	if i := slices.IndexFunc(r.Queries, func(q *Request) bool { return q.ID == id }); i >= 0 {
		r.releaseMail(r.Queries[i].Message, approved)
		r.Queries = slices.Delete(r.Queries, i, i+1)
	}
}
