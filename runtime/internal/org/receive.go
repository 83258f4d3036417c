package org

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
)

// Receive takes in another org's parcel. It does nothing if that was the last one taken.
// After an error the parcel should be kept, and tried again.
type Receive struct{ Parcel }

func (in Receive) decide(d *decision) error {
	switch to := d.addressee(in.Parcel); {
	case in.Key == d.Books.LastParcel:
	case !d.accepting():
		return errors.New("the run is stopping")
	case !to.Mail.HasRoom(len(in.Text)):
		return fmt.Errorf("the mailbox of %s is full", to.ID)
	default:
		d.receive(in.Parcel, false)
	}
	return nil
}

// addressee is the lead if the role has gone since the parcel was accepted.
func (s *State) addressee(p Parcel) *Role {
	_, id := Address(p.To)
	if r := s.Role(id); r != nil && r.takesWork() {
		return r
	}
	return s.lead()
}

func (d *decision) receive(p Parcel, carried bool) {
	to, id := d.addressee(p), d.nextMessage()
	d.emit(to, &parcelReceived{ID: id, Parcel: p, Carried: carried})
	d.screen(to, id, p.From, p.Subject, p.Text)
}

// receiveAll leaves out what a fork has in its mailboxes already.
func (d *decision) receiveAll(carried []Parcel) {
	held := d.unreadParcels()
	for _, p := range carried {
		if !slices.Contains(held, p) {
			d.receive(p, true)
		}
	}
}

// unreadParcels returns other orgs' mail that no conversation has yet.
func (s *State) unreadParcels() []Parcel {
	var unread []Parcel
	for _, r := range s.Roles {
		for _, m := range r.Mail.Waiting {
			if m.Kind == mail.Foreign && !m.Withheld {
				unread = append(unread, Parcel{From: m.From, To: s.Name + ":" + r.ID, Subject: m.Subject, Text: m.Text, Quiet: m.Quiet, Hops: m.Hops})
			}
		}
	}
	return unread
}

// busyWithPost returns a role other than the lead that has yet to deal with another org's
// mail, or nil. That mail may be all that the run was started for.
func (s *State) busyWithPost() *Role {
	pressing := func(m mail.Message) bool { return m.Kind == mail.Foreign && !m.Quiet }
	return find(s.Roles[1:], func(r *Role) bool {
		return r.takesWork() && (slices.ContainsFunc(r.Mail.Waiting, pressing) || slices.ContainsFunc(r.Mail.Sent, pressing) ||
			r.Turn != nil && slices.ContainsFunc(r.Turn.Heard, pressing))
	})
}

type parcelReceived struct {
	ID string `json:"id"`
	Parcel
	// Carried says that the org's last run ended before it was read.
	Carried bool `json:"carried,omitempty"`
}

func (e *parcelReceived) apply(s *State, r *Role) {
	s.Messages++
	s.Nudges, s.Books.LastParcel = 0, cmp.Or(e.Key, s.Books.LastParcel)
	r.Mail.Put(mail.Message{
		ID: e.ID, Kind: mail.Foreign, From: e.From, Subject: e.Subject, Text: e.Text, Urgent: e.Urgent, Quiet: e.Quiet, Hops: e.Hops,
	})
	// A lead without tools ends the run by answering the goal, so that comes last.
	if r.Toolless {
		r.Mail.Postpone(string(mail.Goal))
	}
	name, _ := Address(e.From)
	switch c := r.correspondent(name); {
	case c == nil && !e.Quiet:
		r.Correspondents = append(r.Correspondents, &Correspondent{Org: name})
	case c != nil && !c.Until.IsZero():
		r.closeExchange(name)
	}
}

// Uncollected says why mail that waits for the org cannot be taken in.
type Uncollected struct{ Reason string }

func (in Uncollected) decide(d *decision) error {
	if d.running() {
		d.emit(nil, &parcelStuck{Reason: in.Reason})
	}
	return nil
}

type parcelStuck struct {
	Reason string `json:"reason"`
}

func (*parcelStuck) apply(*State, *Role) {}
