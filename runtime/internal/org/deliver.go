package org

import (
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
)

// prompt starts a turn, or takes up one that was cut off, with all that waits.
func (d *decision) prompt(r *Role) {
	if r.Turn == nil && r.freeForTask() {
		d.emit(r, &taskStarted{Task: r.Ready[0]})
	}
	d.catchUp(r)
	d.refresh(r)
	pick := r.Mail.All
	if r.Toolless {
		pick = r.Mail.Next
	}
	d.sendPrompt(r, pick())
}

func (d *decision) sendPrompt(r *Role, messages []string) {
	d.emit(r, &promptSent{Prompt: d.Prompts + 1, Messages: messages})
	d.tell(r, hostabi.Prompt{ID: d.Prompts, Body: d.compose(r)})
}

// steer passes urgent mail into a running turn.
func (d *decision) steer(r *Role) {
	if r.Phase != Working || !r.Steers || r.Mail.Urgent == 0 || r.Mail.Prompt != 0 ||
		r.Turn.Deaf || r.Turn.Interrupted || r.Turn.Handover != "" {
		return
	}
	d.emit(r, &promptSent{Prompt: d.Prompts + 1, Messages: r.Mail.Pressing(), Steer: true})
	d.tell(r, hostabi.Steer{ID: d.Prompts, Body: d.compose(r)})
}

type promptSent struct {
	Prompt   int      `json:"prompt"`
	Messages []string `json:"messages,omitempty"`
	Steer    bool     `json:"steer,omitempty"`
}

func (e *promptSent) apply(s *State, r *Role) {
	s.Prompts = e.Prompt
	r.Mail.Send(e.Prompt, e.Messages)
	if !e.Steer {
		s.beginTurn(r)
	}
	// The agent may act on the mail before its runner reports the delivery.
	for _, m := range r.Mail.Sent {
		if r.Hops = max(r.Hops, m.Hops); m.From == operator || m.Kind == mail.Question {
			r.Said = "" // what it said before is no answer to this
		}
	}
}

func (d *decision) delivered(r *Role, id int) {
	// An agent without tools keeps nothing, so its mail stays owed until answered.
	if id != 0 && id == r.Mail.Prompt && !r.Toolless {
		d.emit(r, &promptDelivered{Prompt: id})
	}
}

type promptDelivered struct {
	Prompt int `json:"prompt"`
}

func (*promptDelivered) apply(_ *State, r *Role) {
	r.Conversation.Begun = true
	r.Turn.Heard = append(r.Turn.Heard, r.Mail.Deliver()...)
}

func (d *decision) dropped(r *Role, id int) {
	if id != 0 && id == r.Mail.Prompt {
		d.emit(r, &promptDropped{Prompt: id})
	}
}

// takeBackPrompt is for a turn or session that has ended with a prompt still on its way. Only
// of a conversation that the host keeps is it certain that the prompt never arrived.
func (d *decision) takeBackPrompt(r *Role) {
	if r.Mail.Prompt != 0 {
		d.emit(r, &promptDropped{Prompt: r.Mail.Prompt, Uncertain: r.Memory != MemoryHost})
	}
}

// promptDropped returns a prompt's messages to the mailbox.
type promptDropped struct {
	Prompt int `json:"prompt"`
	// Uncertain says that the conversation may hold them after all.
	Uncertain bool `json:"uncertain,omitempty"`
}

func (e *promptDropped) apply(_ *State, r *Role) {
	r.Mail.Return(e.Uncertain)
	r.Turn.Deaf = true
}

// unhear returns to the mailbox all but the first of what the turn has heard.
func (r *Role) unhear(first int) {
	if r.Turn == nil {
		return
	}
	first = min(first, len(r.Turn.Heard))
	for _, m := range slices.Backward(r.Turn.Heard[first:]) {
		if (m.Kind != mail.Task || m.ID == r.Task) && !r.Mail.Has(m.ID) {
			r.Mail.PutFirst(m)
		}
	}
	r.Turn.Heard = r.Turn.Heard[:first]
}

// startOver prepares for an agent without tools, which cannot be briefed on work
// in progress, and has to be given it again.
func (r *Role) startOver() {
	r.unhear(0)
	r.Turn = nil
	r.forget("")
	// No roll-back may bring back a conversation that holds what is now owed again.
	if p := r.Replacement; p != nil && p.Before != nil {
		p.Before = &Predecessor{Chosen: p.Before.Chosen}
	}
	for _, m := range slices.Clone(r.Mail.Waiting) {
		if m.Kind == mail.Note || m.Kind == mail.Briefing {
			r.Mail.Remove(m.ID)
		}
	}
	if r.Task != "" && !r.Mail.Has(r.Task) {
		r.Mail.Put(mail.Message{ID: r.Task, Kind: mail.Task})
	}
}
