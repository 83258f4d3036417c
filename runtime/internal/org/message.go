package org

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// operator is the recipient whose mail is read in the journal.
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

func (d *decision) send(from *Role, args sendArgs) (string, error) {
	if err := checkText("message", args.Message, true); err != nil {
		return "", err
	}
	if args.Urgent && args.Quiet {
		return "", errors.New("a message cannot be both urgent and quiet")
	}
	sent := &messageSent{
		ID: d.nextMessageID(), Subject: prompt.Line(args.Subject), Text: args.Message,
		Urgent: args.Urgent, Quiet: args.Quiet, Hops: from.hops() + 1,
	}
	if strings.EqualFold(strings.TrimSpace(args.To), operator) {
		sent.To = operator
		d.emit(from, sent)
		return fmt.Sprintf("Sent %s. The operator will see it in the run's log; do not wait for an answer.", sent.ID), nil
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
	d.post(from, to, sent)
	return fmt.Sprintf("Sent %s to %s.", sent.ID, to.ID), nil
}

func (r *Role) hops() int {
	if r.Turn == nil {
		return 0
	}
	return r.Turn.Hops
}

func checkText(name, text string, required bool) error {
	switch {
	case required && strings.TrimSpace(text) == "":
		return fmt.Errorf("%s is missing or empty", name)
	case len(text) > mail.MaxText:
		return fmt.Errorf("%s has %d bytes and the limit is %d; write it to a file and give the path", name, len(text), mail.MaxText)
	}
	return nil
}

// recipient finds a role that can take work, or lists those that can, after the
// other names that the caller accepts.
func (s *State) recipient(id string, others ...string) (*Role, error) {
	r := s.Role(strings.TrimSpace(id))
	if r != nil && r.Phase != GivenUp && !r.Removed {
		return r, nil
	}
	var valid []string
	for _, r := range s.Roles {
		if r.Phase != GivenUp && !r.Removed {
			valid = append(valid, r.ID)
		}
	}
	cause := fmt.Sprintf("there is no role %q", prompt.Line(id))
	if r != nil {
		cause = fmt.Sprintf("role %s is out of service", r.ID)
	}
	return nil, fmt.Errorf("%s; choose from: %s", cause, prompt.List(append(others, valid...), maxListed))
}

// checkHops cuts a chain of letters that has grown too long.
func (d *decision) checkHops(from, to *Role, hops int) error {
	limit := d.Limits.MaxHops
	if limit == 0 || hops <= limit {
		return nil
	}
	// Telling the lead starts a new chain, so it is done once between nudges.
	told := d.ChainCut
	d.emit(from, &chainCut{To: to.ID, Hops: limit})
	if !told {
		d.note(d.lead(), "chain_cut", prompt.Facts{"From": from.ID, "To": to.ID, "Hops": limit})
	}
	return fmt.Errorf("not sent: this exchange has gone on for %d messages with no task or file changed; "+
		"do not acknowledge mail; get on with the work, or end your turn", limit)
}

type chainCut struct {
	To   string `json:"to"`
	Hops int    `json:"hops"`
}

func (*chainCut) apply(s *State, _ *Role) { s.ChainCut = true }

func (s *State) nextMessageID() string { return "m" + strconv.Itoa(s.Messages+1) }

func (d *decision) post(from, to *Role, sent *messageSent) {
	sent.ID, sent.To = d.nextMessageID(), to.ID
	d.emit(from, sent)
	d.touch(to)
}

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
}

func (e *messageSent) apply(s *State, from *Role) {
	s.Messages++
	if e.To == operator {
		return
	}
	m := mail.Message{
		ID: e.ID, Kind: mail.Letter, From: from.ID, Subject: e.Subject, Text: e.Text,
		Urgent: e.Urgent, Quiet: e.Quiet, Hops: e.Hops,
	}
	if e.Task != "" {
		m.Kind = mail.Result
	}
	to := s.Role(e.To)
	to.Mail.Put(m)
	if expectsAnswer(m) {
		if from.Asked == nil {
			from.Asked = map[string]int{}
		}
		from.Asked[to.ID]++
	}
}

func expectsAnswer(m mail.Message) bool { return m.Kind == mail.Letter && !m.Quiet }

// awaitsAnswer reports whether some role has yet to deal with a letter from r.
func (s *State) awaitsAnswer(r *Role) bool {
	for id := range r.Asked {
		if s.Role(id).Phase != GivenUp {
			return true
		}
	}
	return false
}

// note wakes a role with one of the host's notes.
func (d *decision) note(to *Role, name string, facts prompt.Facts) {
	d.sendNote(to, &noteSent{Text: prompt.Note(name, facts)})
}

func (d *decision) sendNote(to *Role, note *noteSent) {
	// A role without tools could do nothing about it, and would be run for it.
	if !to.Toolless {
		note.ID = "n" + strconv.FormatInt(d.Seq+1, 10)
		d.emit(to, note)
	}
}

type noteSent struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Urgent bool   `json:"urgent,omitempty"`
	Quiet  bool   `json:"quiet,omitempty"`
}

func (e *noteSent) apply(_ *State, to *Role) {
	if e.ID == recoveryNote {
		to.Mail.Remove(recoveryNote)
	}
	to.Mail.Put(mail.Message{ID: e.ID, Kind: mail.Note, Text: e.Text, Urgent: e.Urgent, Quiet: e.Quiet})
}
