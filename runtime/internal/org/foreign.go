package org

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// foreignPatience is how long a role counts as waiting for another org's answer.
const foreignPatience = 30 * time.Minute

// A Parcel is mail between orgs. From and To are each "org:role".
type Parcel struct {
	// Key is the same however often it is sent, and sorts after those sent before it.
	Key     string `json:"key"`
	From    string `json:"from"`
	To      string `json:"to"`
	Subject string `json:"subject,omitempty"`
	Text    string `json:"text"`
	Urgent  bool   `json:"urgent,omitempty"`
	Quiet   bool   `json:"quiet,omitempty"`
	Hops    int    `json:"hops,omitempty"`
}

// Address splits "org:role". An org's name may itself have a colon.
func Address(address string) (org, role string) {
	i := strings.LastIndexByte(address, ':')
	return strings.TrimSpace(address[:max(i, 0)]), strings.TrimSpace(address[i+1:])
}

// Outgoing is a parcel that is not known to be with its org yet.
type Outgoing struct {
	Parcel
	Author string `json:"author"`
	// Ask is the call in Session that waits for the receipt until ReceiptBy. Once it
	// is 0, the receipt goes by mail.
	Session   int       `json:"session,omitempty"`
	Ask       int       `json:"ask,omitempty"`
	ReceiptBy time.Time `json:"receipt_by,omitzero"`
}

// A Correspondent is another org with which a role has an exchange open. Until is set if
// the role waits for an answer, and otherwise it owes one.
type Correspondent struct {
	Org   string    `json:"org"`
	Until time.Time `json:"until,omitzero"`
}

// Dispatch has a parcel left with its org, after all that were asked for before it. It is
// asked for again if the run stops before the answer, which is a [Dispatched].
type Dispatch struct{ Parcel }

func (Dispatch) effect() {}

// Dispatched answers a [Dispatch].
type Dispatched struct {
	Key string
	// Refusal says why the other org does not have it.
	Refusal string
	// Answerable says that the other org may write back.
	Answerable bool
}

// sendAbroad has its receipt given to the call ask, if that is not 0.
func (d *decision) sendAbroad(r *Role, ask int, to string, m *messageSent) error {
	if err := d.Limits.refuseHops(m.Hops); err != nil {
		return err
	}
	out := Outgoing{Author: r.ID, Session: r.Session, Ask: ask, Parcel: Parcel{
		Key: fmt.Sprintf("%s-%010d", d.Run, d.Seq), From: d.Name + ":" + r.ID, To: prompt.Line(to),
		Subject: m.Subject, Text: m.Text, Urgent: m.Urgent, Quiet: m.Quiet, Hops: m.Hops,
	}}
	if ask != 0 {
		out.ReceiptBy = d.now.Add(maxToolWait)
	}
	d.emit(r, &parcelQueued{out})
	d.effects = append(d.effects, Dispatch{out.Parcel})
	if d.Stop != nil {
		d.deferParcels(anyParcel)
	}
	return errAnsweredLater
}

// callFor returns the call that sent a parcel, and whether it still waits for the receipt.
func (s *State) callFor(out Outgoing) (call toolCall, waits bool) {
	r := s.Role(out.Author)
	return toolCall{r, out.Ask, "org_send"}, out.Ask != 0 && r.Session == out.Session && r.Phase == Working
}

// deferParcels has the receipts of some parcels go by mail. Parcels leave one at a time,
// so while a server is away each waits for as long as all before it are tried.
func (d *decision) deferParcels(which func(Outgoing) bool) {
	for _, out := range d.Outbox {
		if out.Ask == 0 || !which(out) {
			continue
		}
		call, waits := d.callFor(out)
		if d.emit(call.role, &parcelSlow{Key: out.Key}); waits {
			d.answerTool(call, prompt.Note("dispatching", prompt.Facts{"To": out.To}), nil)
		}
	}
}

func anyParcel(Outgoing) bool { return true }

func (in Dispatched) decide(d *decision) error {
	i := slices.IndexFunc(d.Outbox, func(o Outgoing) bool { return o.Key == in.Key })
	if i < 0 || d.State.State != Running {
		return nil
	}
	out, r := d.Outbox[i], d.Role(d.Outbox[i].Author)
	name, _ := Address(out.To)
	ended := &parcelDispatched{Key: in.Key, To: out.To, Refusal: in.Refusal}
	if c := r.correspondent(name); in.Refusal == "" && in.Answerable && !out.Quiet && (c == nil || !c.Until.IsZero()) {
		ended.Until = d.now.Add(foreignPatience)
	}
	d.emit(r, ended)
	text := prompt.Note("dispatched", prompt.Facts{"To": out.To, "Refusal": in.Refusal, "Answerable": in.Answerable})
	switch call, waits := d.callFor(out); {
	case waits && in.Refusal != "":
		d.answerTool(call, "", errors.New(text))
	case waits:
		d.answerTool(call, text, nil)
	default:
		d.sendNote(r, &noteSent{Text: text, Quiet: in.Refusal == ""})
	}
	return nil
}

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

// Uncollected says why mail that waits for the org cannot be taken in.
type Uncollected struct{ Reason string }

func (in Uncollected) decide(d *decision) error {
	if d.State.State == Running {
		d.emit(nil, &parcelStuck{Reason: in.Reason})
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

func (r *Role) correspondent(org string) *Correspondent {
	return find(r.Correspondents, func(c *Correspondent) bool { return strings.EqualFold(c.Org, org) })
}

func (r *Role) awaitsOrg() bool {
	return slices.ContainsFunc(r.Correspondents, func(c *Correspondent) bool { return !c.Until.IsZero() })
}

func (r *Role) closeExchange(org string) {
	r.Correspondents = slices.DeleteFunc(r.Correspondents, func(c *Correspondent) bool { return strings.EqualFold(c.Org, org) })
}

func (d *decision) tendExchanges(r *Role) {
	for _, c := range slices.Clone(r.Correspondents) {
		if !c.Until.IsZero() && !d.now.Before(c.Until) {
			d.emit(r, &parcelUnanswered{Org: c.Org})
			d.sendNote(r, &noteSent{Text: prompt.Note("org_silent", prompt.Facts{"Org": c.Org}), Quiet: true})
		}
	}
}

type parcelQueued struct{ Outgoing }

func (e *parcelQueued) apply(s *State, _ *Role) { s.Outbox = append(s.Outbox, e.Outgoing) }

// parcelSlow says that the receipt will go by mail.
type parcelSlow struct {
	Key string `json:"key"`
}

func (e *parcelSlow) apply(s *State, _ *Role) {
	out := &s.Outbox[slices.IndexFunc(s.Outbox, func(o Outgoing) bool { return o.Key == e.Key })]
	out.Ask, out.ReceiptBy = 0, time.Time{}
}

type parcelDispatched struct {
	Key     string `json:"key"`
	To      string `json:"to"`
	Refusal string `json:"refusal,omitempty"`
	// Until is how long the role waits for an answer, if it does.
	Until time.Time `json:"until,omitzero"`
}

func (e *parcelDispatched) apply(s *State, r *Role) {
	s.Outbox = slices.DeleteFunc(s.Outbox, func(o Outgoing) bool { return o.Key == e.Key })
	name, _ := Address(e.To)
	if c := r.correspondent(name); e.Refusal != "" || c != nil && !c.Until.IsZero() && e.Until.IsZero() {
		return
	}
	if r.closeExchange(name); !e.Until.IsZero() {
		r.Correspondents = append(r.Correspondents, &Correspondent{Org: name, Until: e.Until})
	}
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

type parcelUnanswered struct {
	Org string `json:"org"`
}

func (e *parcelUnanswered) apply(_ *State, r *Role) { r.closeExchange(e.Org) }

type parcelStuck struct {
	Reason string `json:"reason"`
}

func (*parcelStuck) apply(*State, *Role) {}
