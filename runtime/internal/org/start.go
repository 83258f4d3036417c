package org

import (
	"errors"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
)

// Start is a run's first input.
type Start struct {
	Run, Goal, Workspace string
	Checkout             Checkout
	Spec                 Spec
	Shift                Shift
	// Books are those of the org's last run.
	Books Books
	// Earlier is set for a follow-up. If the lead goes on with a conversation that the
	// host keeps, its entries must be committed with the run's first events.
	Earlier *Earlier
}

func (in Start) decide(d *decision) error {
	if d.Seq > 0 {
		return errors.New("the run has already started")
	}
	d.Run = in.Run
	books, unread := takeOver(in.Books)
	d.emit(nil, &runStarted{
		Goal: in.Goal, Workspace: in.Workspace, Checkout: in.Checkout, Shift: in.Shift, Earlier: in.Earlier, Org: in.Spec, Books: books,
	})
	if in.Earlier != nil {
		d.followUp(in)
	}
	d.receiveAll(unread)
	d.resumeProviders(false)
	d.touch(d.lead())
	return nil
}

type runStarted struct {
	Goal      string   `json:"goal"`
	Workspace string   `json:"workspace"`
	Checkout  Checkout `json:"checkout,omitzero"`
	Shift
	Earlier *Earlier `json:"earlier,omitempty"`
	Org     Spec     `json:"org"`
	Books   Books    `json:"books"`
}

func (e *runStarted) apply(s *State, _ *Role) {
	s.State, s.Goal, s.Workspace, s.Checkout = Running, e.Goal, e.Workspace, e.Checkout
	s.Started, s.Worked, s.Books, s.Shift = s.Updated, s.Updated, e.Books.clone(), e.Shift
	if s.adopt(e.Org); e.Earlier != nil {
		s.inherit(e.Earlier)
	}
	s.lead().Mail.Put(mail.Message{ID: string(mail.Goal), Kind: mail.Goal})
}
