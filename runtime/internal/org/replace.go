package org

import (
	"cmp"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// A Replacement is a role's way from one agent to the next.
type Replacement struct {
	Stage    Stage  `json:"stage"`
	Seat     Seat   `json:"seat"`
	Briefing string `json:"briefing,omitempty"`
	// By is the role that ordered it, or empty for the operator.
	By string `json:"by,omitempty"`
	// Ask is the tool call in By's Session that waits for the receipt until
	// ReceiptBy. Once it is 0, the receipt goes by mail.
	Session   int       `json:"session,omitempty"`
	Ask       int       `json:"ask,omitempty"`
	ReceiptBy time.Time `json:"receipt_by,omitzero"`
	// CutAt is when the old agent's turn is cut off.
	CutAt time.Time `json:"cut_at,omitzero"`

	// Before is what a roll-back restores. It is nil until there is anything to undo.
	Before *Predecessor `json:"before,omitempty"`
}

// A Predecessor is the last agent of a role whose provider answered.
type Predecessor struct {
	Chosen       *Seat        `json:"chosen,omitempty"`
	Conversation Conversation `json:"conversation,omitzero"`
	// Heard is how much the turn had heard by its end.
	Heard int `json:"heard,omitempty"`
}

// Stage is how far a [Replacement] has come.
type Stage string

// The stages of a replacement.
const (
	Draining  Stage = "draining"  // the old agent is not yet gone
	Launching Stage = "launching" // the new one is not yet ready
	OnTrial   Stage = "on_trial"  // its provider has not yet answered, so it can be rolled back
)

// replacing reports whether the role is between two agents.
func (r *Role) replacing() bool { return r.Replacement != nil && r.Replacement.Stage != OnTrial }

type replacementBegun struct {
	Replacement
	Reason string `json:"reason,omitempty"`
}

func (e *replacementBegun) apply(s *State, r *Role) {
	s.dequeue(r)
	s.restored(r)
	untried := r.Replacement
	if r.Replacement = new(e.Replacement); untried != nil {
		r.Replacement.Before = untried.Before
	}
	if e.By != "" {
		r.Respawns++
	}
}

// replace takes a replacement's next step, if it has one.
func (d *decision) replace(r *Role) {
	p := r.Replacement
	if !d.now.Before(p.ReceiptBy) {
		d.deferReceipt(r)
	}
	switch {
	case p.Stage == Draining && r.Phase.hasSession():
		if !r.finishing() || !d.now.Before(p.CutAt) {
			d.closeSession(r, false)
		}
	case p.Stage == Draining:
		// A session ends only once its processes are gone.
		d.emit(r, &agentReplaced{Provider: p.Seat.Provider, Model: p.Seat.Model})
		if r.Turn != nil {
			d.sendNote(r, &noteSent{ID: recoveryNote, Text: prompt.Note("cut_off", nil), Quiet: true})
		}
		if p.Briefing != "" {
			text := prompt.Note("successor", prompt.Facts{"By": cmp.Or(p.By, "the operator"), "Briefing": p.Briefing})
			d.sendNote(r, &noteSent{ID: successorNote, Text: text, Quiet: true})
		}
	case r.Phase == Parked:
		// It needs no slot to start, or it might wait for the one who waits for it.
		d.openSession(r)
	}
}

// deferReceipt answers the call that waits for a replacement, if one does.
func (d *decision) deferReceipt(r *Role) {
	if r.Replacement != nil && r.Replacement.Ask != 0 {
		d.receipt(r, "replacing", nil)
		d.emit(r, &replacementSlow{})
	}
}

// receipt tells the role that ordered a replacement how it stands.
func (d *decision) receipt(r *Role, note string, failure *Failure) {
	p := r.Replacement
	facts := prompt.Facts{"Role": r.ID, "Provider": p.Seat.Provider, "Model": p.Seat.Model, "Failure": failure}
	switch by := d.Role(p.By); {
	case by == nil:
	case p.Ask != 0 && by.Session == p.Session && by.Phase == Working:
		d.tell(by, hostabi.ToolResult{Ask: p.Ask, IsError: failure != nil, Body: []byte(prompt.Note(note, facts))})
	case note != "replacing":
		d.note(by, note, facts)
	}
}

// replacementSlow says that the receipt will go by mail.
type replacementSlow struct{}

func (*replacementSlow) apply(_ *State, r *Role) { r.Replacement.Ask = 0 }

type agentReplaced struct {
	Provider string `json:"provider"`
	Model    string `json:"model,omitempty"`
}

func (*agentReplaced) apply(_ *State, r *Role) {
	p := r.Replacement
	if p.Stage = Launching; p.Before == nil {
		p.Before = &Predecessor{Chosen: r.Chosen, Conversation: r.Conversation}
		if r.Turn != nil {
			p.Before.Heard = len(r.Turn.Heard)
		}
	}
	r.Chosen = new(p.Seat)
	r.succeed()
	// What the old agent asked or was allowed is not the new one's.
	r.Requests, r.Approved = nil, nil
	r.forget("")
}

// succeed makes way for a role's next agent.
func (r *Role) succeed() {
	r.revive()
	r.Reminders = 0
	r.Generation++
	r.reseat()
}

// replacementDropped gives up a replacement that is under way, because of an edit.
type replacementDropped struct{ Failure }

func (*replacementDropped) apply(_ *State, r *Role) { r.Replacement = nil }

type replacementReady struct{}

func (*replacementReady) apply(_ *State, r *Role) {
	r.Replacement.Stage, r.Replacement.Ask = OnTrial, 0
}

// rollBack gives a role back to the seat and conversation that it had, because
// the new agent failed before its provider ever answered.
func (d *decision) rollBack(r *Role, f Failure) {
	d.receipt(r, "rolled_back", &f)
	d.emit(r, &replacementFailed{f})
}

type replacementFailed struct{ Failure }

func (*replacementFailed) apply(s *State, r *Role) {
	before := r.Replacement.Before
	// What only the new agent heard is owed to the old one.
	r.unhear(before.Heard)
	r.Mail.Remove(successorNote)
	if before.Conversation.Number == 0 {
		r.forget("")
	} else if r.Conversation = before.Conversation; r.Conversation.Begun {
		r.Mail.Remove(string(mail.Briefing))
	}
	r.Chosen, r.Replacement = before.Chosen, nil
	s.detach(r, Parked)
	r.succeed()
}
