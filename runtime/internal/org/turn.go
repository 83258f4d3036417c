package org

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// A Turn is an agent's work from a prompt until it stops.
type Turn struct {
	Calls int `json:"calls,omitempty"`
	// StruckAt is what Calls was when the agent last crashed.
	StruckAt int `json:"struck_at,omitempty"`
	// Heard is what was delivered in this turn.
	Heard []mail.Message `json:"heard,omitempty"`
	// Deaf says that it has dropped a steer, and gets no more.
	Deaf bool `json:"deaf,omitempty"`
	// Interrupted says that the host has told it to end, and Yielded that the reason was
	// the lack of a slot.
	Interrupted bool `json:"interrupted,omitempty"`
	Yielded     bool `json:"yielded,omitempty"`

	Handover     Handover `json:"handover,omitempty"`
	SummaryCalls int      `json:"summary_calls,omitempty"`
	Summary      string   `json:"summary,omitempty"`
}

func (s *State) beginTurn(r *Role) {
	s.dequeue(r)
	if r.Phase = Working; r.Turn == nil {
		r.Turn, r.Hops = &Turn{}, 0
	}
	r.Turn.Deaf = false
}

// startTurn notes a turn that the agent began of its own accord. It takes a
// slot even if none is free, since the host cannot hold it back.
func (d *decision) startTurn(r *Role) {
	if r.Phase == Idle {
		d.emit(r, &turnStarted{})
	}
}

type turnStarted struct{}

func (*turnStarted) apply(s *State, r *Role) { s.beginTurn(r) }

func (d *decision) endTurn(r *Role, end hostabi.TurnEnded) {
	switch {
	case r.Turn == nil, r.Phase != Working && r.Phase != Closing:
		return
	case r.Phase == Closing && end.Reason != hostabi.TurnDone:
		return // it was cut off, and the next session takes it up
	}
	if r.Toolless && r.Mail.Prompt != 0 {
		d.emit(r, &promptDelivered{Prompt: r.Mail.Prompt})
		d.answerFor(r, end)
	}
	d.takeBackPrompt(r)
	for len(r.Requests) > 0 {
		d.emit(r, &requestClosed{ID: r.Requests[0].ID, Withdrawn: true})
	}
	if r.Turn.Handover != "" && !r.Turn.Interrupted {
		if r.Phase == Working {
			d.handOver(r)
		}
		return
	}
	d.closeTurn(r, string(end.Reason))
	if r.Memory == MemoryNone {
		d.closeSession(r, false)
	}
}

func (d *decision) closeTurn(r *Role, reason string) {
	for _, m := range r.Turn.Heard {
		if expectsAnswer(m) {
			d.touch(d.Role(m.From))
		}
	}
	d.emit(r, &turnEnded{Reason: reason})
}

type turnEnded struct {
	Reason string `json:"reason,omitempty"`
}

func (*turnEnded) apply(s *State, r *Role) {
	for _, m := range r.Turn.Heard {
		if expectsAnswer(m) {
			asked := s.Role(m.From).Asked
			if asked[r.ID]--; asked[r.ID] <= 0 {
				delete(asked, r.ID)
			}
		}
	}
	r.Turn, r.Strikes, r.Retries = nil, 0, 0
	r.mailAnswers(true)
	if r.Mail.Urgent == 0 {
		r.Summoned = time.Time{}
	}
	// A CLI's call may be one that it makes on the side.
	if r.Memory == MemoryHost {
		s.dropCalls(r, 0)
	}
	if r.Phase == Working {
		s.rest(r)
	}
}

// answerFor does for an agent without tools what it would have used them for.
func (d *decision) answerFor(r *Role, end hostabi.TurnEnded) {
	if len(r.Turn.Heard) == 0 {
		return // its task was taken from it meanwhile
	}
	asked := r.Turn.Heard[len(r.Turn.Heard)-1]
	failed := end.Reason != hostabi.TurnDone
	text := cmp.Or(strings.TrimSpace(prompt.Clip(string(end.Body), mail.MaxText)), "(no output)")
	switch {
	case asked.Kind == mail.Goal && failed:
		d.stop(Stop{State: Failed, Summary: text})
	case asked.Kind == mail.Goal && !d.goalIsChecked():
		d.stop(Stop{State: Achieved, Summary: text})
	case asked.Kind == mail.Goal && d.Claim == nil && (d.Stop == nil || d.Stop.State == Paused):
		d.claimGoal(text)
	case asked.Kind == mail.Task && d.Tasks.Get(asked.ID).Submitted:
	case asked.Kind == mail.Task && failed:
		d.failTask(r, d.Tasks.Get(asked.ID), text)
	case asked.Kind == mail.Task:
		d.submit(r, d.Tasks.Get(asked.ID), text)
	case asked.Kind == mail.Question, asked.Kind == mail.Errand:
		d.emit(r, &agentSaid{Text: text})
	case asked.Kind == mail.Foreign:
		// The agent could not be told that the chain is too long.
		_ = d.sendAbroad(r, 0, asked.From, &messageSent{Subject: "Re: " + asked.Subject, Text: text, Hops: r.Hops + 1})
	case asked.Kind == mail.Letter:
		reply := &messageSent{Subject: "Re: " + asked.ID, Text: text, Hops: r.Hops + 1}
		if failed {
			reply.Subject += " (failed)"
		}
		// No limit applies, because the agent could not be told of a refusal. But two
		// such agents would answer each other for ever.
		to := d.Role(asked.From)
		reply.Quiet = to != nil && to.Toolless
		d.post(r, to, reply)
	}
}

// interruptForCalls ends a turn that has made too many model calls.
func (d *decision) interruptForCalls(r *Role) {
	if r.Child != nil {
		d.stopChild(r, "failed", fmt.Sprintf("it was stopped after %d model calls", d.Limits.MaxCalls))
		return
	}
	if !r.Turn.Interrupted {
		d.emit(r, &turnInterrupted{Calls: d.Limits.MaxCalls})
		facts := prompt.Facts{"Role": r.ID, "Calls": d.Limits.MaxCalls}
		d.sendNote(r, &noteSent{Text: prompt.Note("too_many_calls", facts), Quiet: true})
		if r != d.lead() {
			d.noteAbout(r, d.managerOf(r), "report_interrupted", facts)
		}
	}
	d.tell(r, hostabi.Interrupt{})
}

type turnInterrupted struct {
	Calls int `json:"calls"`
}

func (*turnInterrupted) apply(_ *State, r *Role) { r.Turn.Interrupted = true }
