package org

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// operator is the person who runs the org.
const operator = "operator"

// maxListed bounds the roles or tasks that one message to an agent names.
const maxListed = 50

type sendArgs struct {
	To      string `json:"to"`
	Message string `json:"message"`
	Subject string `json:"subject"`
	Urgent  bool   `json:"urgent"`
	Quiet   bool   `json:"quiet"`
}

func (d *decision) send(call toolCall, args sendArgs) (string, error) {
	from := call.role
	if err := checkText("message", args.Message, true); err != nil {
		return "", err
	}
	if args.Urgent && args.Quiet {
		return "", errors.New("a message cannot be both urgent and quiet")
	}
	sent := &messageSent{
		Subject: prompt.Line(args.Subject), Text: args.Message,
		Urgent: args.Urgent, Quiet: args.Quiet, Hops: from.Hops + 1,
	}
	if strings.EqualFold(strings.TrimSpace(args.To), operator) {
		if d.post(from, nil, sent); d.Unattended() {
			return fmt.Sprintf("Sent %s. Do not wait for an answer: the run is unattended.", sent.ID), nil
		}
		return fmt.Sprintf("Sent %s. Do not wait for an answer; ask_human is for that.", sent.ID), nil
	}
	if strings.Contains(args.To, ":") {
		return "", d.sendAbroad(from, call.ask, args.To, sent)
	}
	to, err := d.recipient(args.To, operator)
	switch {
	case err != nil:
		return "", err
	case to == from:
		return "", errors.New("you cannot send mail to yourself")
	case !to.Mail.HasRoom(len(args.Message)):
		return "", fmt.Errorf("the mailbox of %s is full; end your turn, and send it after they have read their mail", to.ID)
	}
	if err := d.checkHops(from, to, sent.Hops); err != nil {
		return "", err
	}
	if d.post(from, to, sent); slices.Contains(to.Mail.Stuck, from.ID) {
		return prompt.Note("mail_held", prompt.Facts{"ID": sent.ID, "To": to.ID, "Unattended": d.Unattended()}), nil
	}
	return fmt.Sprintf("Sent %s to %s.", sent.ID, to.ID), nil
}

// Send is mail from the operator. It steers a running turn.
type Send struct{ To, Text string }

func (in Send) decide(d *decision) error {
	if d.Outcome != nil || d.Stop != nil && d.Stop.State.Ended() {
		return fmt.Errorf("run %s is over, so nobody would read that\n  start a new one with: agentrt run --task TEXT", d.Run)
	}
	to, err := d.recipient(in.To)
	if err = errors.Join(err, checkText("the message", in.Text, true)); err != nil {
		return err
	}
	if !to.Mail.HasRoom(len(in.Text)) {
		return fmt.Errorf("the mailbox of %s is full\n  send it again once they have read their mail", to.ID)
	}
	d.post(nil, to, &messageSent{Text: in.Text, Urgent: true})
	return nil
}

// recipient finds a role that can take work, or lists those that can, after the
// other names that the caller accepts.
func (s *State) recipient(id string, others ...string) (*Role, error) {
	r := s.Role(strings.TrimSpace(id))
	if r != nil && r.takesWork() {
		return r, nil
	}
	var valid []string
	for _, r := range s.Roles {
		if r.takesWork() {
			valid = append(valid, r.ID)
		}
	}
	cause := fmt.Sprintf("there is no role %q", prompt.Line(id))
	if r != nil && r.Child == nil {
		cause = fmt.Sprintf("role %s is out of service until it is replaced, or the org file is reloaded", r.ID)
	}
	return nil, fmt.Errorf("%s; choose from: %s", cause, prompt.List(append(others, valid...), maxListed))
}

func (r *Role) takesWork() bool { return r.Phase != GivenUp && !r.Removed && r.Child == nil }

// post sends a message. A nil role is the operator.
func (d *decision) post(from, to *Role, sent *messageSent) {
	sent.ID = d.nextMessage()
	if to == nil {
		sent.To, sent.ReplyTo = operator, from.heardFromOperator()
		d.emit(from, sent)
		return
	}
	sent.To = to.ID
	d.touch(to)
	d.emit(from, sent)
	if from != nil {
		d.screen(to, sent.ID, from.ID, sent.Subject, sent.Text)
	}
}

func (s *State) nextMessage() string { return "m" + strconv.Itoa(s.Messages+1) }

// messageSent has no role when it is from the operator.
type messageSent struct {
	ID      string `json:"id"`
	To      string `json:"to"`
	Subject string `json:"subject,omitempty"`
	Text    string `json:"text"`
	Urgent  bool   `json:"urgent,omitempty"`
	Quiet   bool   `json:"quiet,omitempty"`
	Hops    int    `json:"hops,omitempty"`
	// Task is set when the message reports that task's end. The host then wrote
	// the subject.
	Task string `json:"task,omitempty"`
	// Kind is set for a question, whose subject is the host's too, and for an errand.
	Kind mail.Kind `json:"kind,omitempty"`
	// ReplyTo are the operator's messages that this one answers.
	ReplyTo []string `json:"reply_to,omitempty"`
}

func (e *messageSent) apply(s *State, from *Role) {
	s.Messages++
	if e.To == operator {
		s.keepLetter(from, e)
		return
	}
	to := s.Role(e.To)
	m := mail.Message{
		ID: e.ID, Kind: cmp.Or(e.Kind, mail.Letter), From: operator, Subject: e.Subject, Text: e.Text,
		Urgent: e.Urgent, Quiet: e.Quiet, Hops: e.Hops,
	}
	if from != nil {
		m.From = from.ID
	} else {
		s.Nudges, to.Owed = 0, append(to.Owed, e.ID)
		s.summon(to)
	}
	if e.Task != "" {
		m.Kind, m.Setback = mail.Result, s.Tasks.Get(e.Task).State.GivenUp()
	}
	to.Mail.Put(m)
	if expectsAnswer(m) {
		if from.Asked == nil {
			from.Asked = map[string]int{}
		}
		from.Asked[to.ID]++
	}
}

// expectsAnswer reports whether a role waits for m to be dealt with.
func expectsAnswer(m mail.Message) bool {
	return m.Kind == mail.Letter && !m.Quiet && m.From != operator
}

// awaitsAnswer reports whether some role or org has yet to deal with a letter from r.
func (s *State) awaitsAnswer(r *Role) bool {
	for id := range r.Asked {
		if s.Role(id).Phase != GivenUp {
			return true
		}
	}
	return r.awaitsOrg()
}
