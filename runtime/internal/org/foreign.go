package org

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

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
	if i < 0 || !d.running() {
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
