package org

import (
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

// OpenSession starts a session for a role that has none.
type OpenSession struct {
	Origin
	// Revision is that of the org file to use.
	Revision     string
	Seat         Seat
	Conversation Conversation
	// Sizes are the bytes that process trees have been seen to take. They are
	// the state's own, so read them before the next input.
	Sizes map[string]int64
	// Summoned says that the operator waits for it, and Reached that its provider
	// has answered since the run last resumed.
	Summoned, Reached bool
	// Fitted says that Seat has the context which an earlier session found its model to have.
	Fitted bool
}

func (OpenSession) effect() {}

func (d *decision) openSession(r *Role) {
	d.resetIfLost(r)
	started := &agentStarted{Generation: r.Generation, Session: r.Session + 1, Provider: r.Provider, Model: r.Model}
	if r.Restoring {
		started.Until = d.now.Add(restorePatience)
	}
	d.emit(r, started)
	d.effects = append(d.effects, OpenSession{
		Origin: Origin{Role: r.ID, Session: r.Session}, Revision: d.Revision, Seat: d.fitted(r), Conversation: r.Conversation,
		Sizes: d.Books.Sizes, Summoned: !r.Summoned.IsZero(), Reached: d.Reached[r.endpoint()], Fitted: d.Fits[r.endpoint()] != Fit{},
	})
}

type agentStarted struct {
	Generation int       `json:"generation"`
	Session    int       `json:"session"`
	Provider   string    `json:"provider"`
	Model      string    `json:"model,omitempty"`
	Until      time.Time `json:"until,omitzero"`
}

func (e *agentStarted) apply(s *State, r *Role) {
	s.dequeue(r)
	r.Phase, r.Session, r.Until, r.Trouble = Starting, e.Session, e.Until, nil
	if r.Conversation.Runner = r.Runner; r.Child != nil {
		r.Child.startClock(s.Updated)
	}
}

func (d *decision) ready(r *Role) {
	if r.Phase != Starting {
		return
	}
	d.emit(r, &agentReady{})
	if r.replacing() && r.Replacement.Stage == Launching {
		d.receipt(r, "replaced", nil)
		d.emit(r, &replacementReady{})
	} else if d.wantsSlot(r) && d.accepting() && d.checkFunds(r) {
		d.prompt(r) // in the slot in which it started
	}
}

type agentReady struct{}

func (*agentReady) apply(s *State, r *Role) {
	s.restored(r)
	s.rest(r)
	r.Until, r.Hunger = time.Time{}, ""
}

// rest notes that an agent has become idle.
func (s *State) rest(r *Role) {
	if r.Memory == MemoryHost {
		r.Resident = 0 // it has processes only while a command runs
	}
	if r.Phase, r.ParkAt = Idle, (time.Time{}); s.Limits.ParkAfter > 0 {
		r.ParkAt = s.Updated.Add(s.Limits.ParkAfter)
	}
}

// parkTime is when an idle agent gives up its process, or zero.
func (r *Role) parkTime() time.Time {
	if r.Phase != Idle {
		return time.Time{}
	}
	return r.ParkAt
}

// CloseSession ends a role's session, which answers with [Ended]. With Now its
// processes get no time to exit in good order.
type CloseSession struct {
	Role string
	Now  bool
}

func (CloseSession) effect() {}

func (d *decision) closeSession(r *Role, now bool) {
	if r.Phase != Closing {
		d.emit(r, &agentClosing{})
	} else if !now {
		return
	}
	d.effects = append(d.effects, CloseSession{Role: r.ID, Now: now})
}

type agentClosing struct{}

func (*agentClosing) apply(s *State, r *Role) {
	s.stopWaiting(r)
	r.Phase = Closing
	r.mailAnswers(false)
}

// stopWaiting ends all the waits that belong to r's session.
func (s *State) stopWaiting(r *Role) {
	s.restored(r)
	s.dropCalls(r, 0)
	r.Until = time.Time{}
	r.Hunger, r.Preparing, r.Unplaced = "", "", ""
}

// ForgetSession follows a session's [Ended]. No later effect is for that session.
type ForgetSession struct{ Role string }

func (ForgetSession) effect() {}

// Ended is a session's last input. It says that its processes are gone.
type Ended struct {
	Origin
	// Fail is nil if the session ended because it was told to.
	Fail *hostabi.Fail
	// Overgrown says that it failed by taking too much memory.
	Overgrown bool
}

func (in Ended) decide(d *decision) error {
	r := d.agent(in.Origin)
	if r == nil {
		return nil
	}
	expected := r.Phase == Closing || in.Fail == nil
	d.effects = append(d.effects, ForgetSession{Role: r.ID})
	d.sessionGone(r)
	if expected {
		d.emit(r, &agentParked{})
		return nil
	}
	if d.supervise(r, *in.Fail); in.Overgrown {
		d.explainOvergrowth(r, in.Fail.Message)
	}
	return nil
}

// sessionGone settles what a session left open.
func (d *decision) sessionGone(r *Role) {
	for len(r.OpenCalls) > 0 {
		d.chargeUnknown(r, r.OpenCalls[0], spend.Amount{})
	}
	d.takeBackPrompt(r)
	if r.Turn != nil && r.Turn.Interrupted {
		d.closeTurn(r, "interrupted")
	}
}

// agentParked says that a session has ended as it was meant to.
type agentParked struct{}

func (*agentParked) apply(s *State, r *Role) { s.detach(r, Parked) }

// detach leaves r without a session.
func (s *State) detach(r *Role, phase Phase) {
	s.stopWaiting(r)
	r.Phase, r.Resident = phase, 0
	r.mailAnswers(true)
	for _, request := range r.Requests {
		request.Ask = 0
	}
	r.reseat()
	r.Mail.Remove(summaryNote)
	if r.Turn != nil {
		r.Turn.Handover = ""
		// A turn in which nothing was heard has nothing to take up.
		if len(r.Turn.Heard) == 0 {
			r.Turn = nil
		}
	}
}
