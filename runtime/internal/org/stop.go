package org

import (
	"cmp"
	"fmt"
	"time"
)

// A Stop is why a run pauses or ends.
type Stop struct {
	// State is what the run comes to.
	State  RunState `json:"state"`
	Reason string   `json:"reason,omitempty"`
	Hint   string   `json:"hint,omitempty"`
	Cause  Cause    `json:"cause,omitempty"`
	// Summary is the lead's account of an outcome.
	Summary string `json:"summary,omitempty"`
	// Deadline is when turns that are still running get cut off.
	Deadline time.Time `json:"deadline"`
	// Cut lists the roles whose turns were.
	Cut []string `json:"cut,omitempty"`
}

// Pause lets running turns finish, for as long as the drain limit, and then
// pauses the run. With Now it cuts them off.
type Pause struct {
	Reason, Hint string
	Cause        Cause
	Now          bool
}

func (in Pause) decide(d *decision) error {
	if !d.running() {
		return nil
	}
	stop := Stop{State: Paused, Reason: in.Reason, Hint: in.Hint, Cause: d.unlessHeld(in.Cause)}
	if in.Now {
		stop.Deadline = d.now
	}
	d.stop(stop)
	if in.Now {
		d.haltChecks()
		for _, r := range d.live.sorted() {
			d.closeSession(r, true)
		}
	}
	return nil
}

// Abandon ends a paused run as failed, unless it has an outcome already.
type Abandon struct {
	Reason string
	// Left is for worktree mode.
	Left WrappedUp
}

func (in Abandon) decide(d *decision) error {
	if d.State.State != Paused {
		return fmt.Errorf("run %s is %s, and only a paused run can be given up", d.Run, d.State.State)
	}
	d.end(*cmp.Or(d.Outcome, &Stop{State: Failed, Reason: in.Reason}), in.Left)
	return nil
}

// stop begins to drain the run. The first cause stands, except that an outcome
// replaces a pause.
func (d *decision) stop(stop Stop) {
	switch {
	case d.Stop == nil:
		stop.Deadline = cmp.Or(stop.Deadline, d.now.Add(d.Limits.Drain))
	case d.Stop.State == Paused && stop.State.Ended():
		stop.Deadline = d.Stop.Deadline
	default:
		return
	}
	for _, r := range d.active.sorted() {
		d.deferReceipt(r)
	}
	d.deferParcels(anyParcel)
	var working []string
	for _, r := range d.live.sorted() {
		if r.finishing() {
			working = append(working, r.ID)
		}
	}
	d.emit(nil, &runStopping{Stop: stop, Roles: working})
}

// finishing reports whether a stop waits for the agent.
func (r *Role) finishing() bool { return r.Phase == Working && !r.undecided() }

// drain closes each session that has nothing to finish, and completes the stop
// once they are all gone, and the work that was handed in is checked.
func (d *decision) drain() {
	late := !d.now.Before(d.Stop.Deadline)
	for _, r := range d.live.sorted() {
		for !late && r.finishing() && len(r.Requests) > 0 {
			d.closeRequest(r, r.Requests[0])
		}
		if !late && r.finishing() {
			d.tendWaits(r)
		}
		// Nobody will read what a sub-agent makes of it.
		if late || !r.finishing() || r.Child != nil && d.Stop.State.Ended() {
			d.closeSession(r, false)
		}
	}
	if late {
		d.haltChecks()
	}
	d.startCheck()
	if d.serveCalls(); len(d.live) == 0 && !d.checking() {
		d.finish(*d.Stop)
	}
}

func (d *decision) finish(stop Stop) {
	switch {
	case stop.State == Paused:
		for _, r := range d.Roles {
			d.reply(r)
		}
		d.emit(nil, &runPaused{Reason: stop.Reason, Hint: stop.Hint, Cause: stop.Cause, Cut: d.cut()})
	case !d.inWorktrees() && stop.State == Achieved:
		d.end(stop, WrappedUp{Files: d.Outputs})
	case !d.inWorktrees():
		d.end(stop, WrappedUp{})
	case !d.Wrapping:
		d.emit(nil, &workspaceClosing{})
		d.effects = append(d.effects, WrapUp{})
	}
}

func (d *decision) end(stop Stop, left WrappedUp) {
	for _, r := range d.Roles {
		d.lastReply(r)
	}
	if left.Files == nil {
		left.Files = []string{}
	}
	d.emit(nil, &runEnded{
		State: stop.State, Reason: stop.Reason, Hint: stop.Hint, Cut: d.cut(),
		Result: Result{Summary: stop.Summary, Path: d.Workspace, Branch: d.Checkout.Branch, Base: d.Checkout.Base, WrappedUp: left},
	})
}

// cut lists the roles that are in the middle of a turn.
func (s *State) cut() (ids []string) {
	for _, r := range s.Roles {
		if r.Turn != nil && r.Phase != GivenUp {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

type runStopping struct {
	Stop
	// Roles are those whose turns it waits for.
	Roles []string `json:"roles,omitempty"`
}

func (e *runStopping) apply(s *State, _ *Role) {
	if s.Stop, s.Held = new(e.Stop), false; e.State.Ended() {
		s.Claim = nil
	}
	s.clearQueues()
}

type runPaused struct {
	Reason string `json:"reason"`
	Hint   string `json:"hint,omitempty"`
	Cause  Cause  `json:"cause,omitempty"`
	// Cut lists the roles that were in the middle of a turn.
	Cut []string `json:"cut,omitempty"`
	// Outcome is set if the run has only to put its trees away.
	Outcome *Stop `json:"outcome,omitempty"`
}

func (e *runPaused) apply(s *State, _ *Role) {
	s.State, s.Held, s.Stop = Paused, false, &Stop{State: Paused, Reason: e.Reason, Hint: e.Hint, Cause: e.Cause, Cut: e.Cut}
	s.Checker, s.Wrapping, s.Outcome = "", false, e.Outcome
	for _, r := range s.timed.sorted() {
		if r.Child != nil {
			r.Child.stopClock(s.Updated)
			s.recount(r)
		}
	}
}

// A Result is what a run leaves behind.
type Result struct {
	Summary string `json:"summary"`
	Path    string `json:"path"`
	Branch  string `json:"branch"`
	Base    string `json:"base"`
	WrappedUp
}

type runEnded struct {
	State  RunState `json:"state"`
	Reason string   `json:"reason,omitempty"`
	Hint   string   `json:"hint,omitempty"`
	Cut    []string `json:"cut,omitempty"`
	Result Result   `json:"result"`
}

func (e *runEnded) apply(s *State, _ *Role) {
	s.State, s.Result, s.Outcome, s.Wrapping, s.Desk = e.State, new(e.Result), nil, false, nil
	s.Stop = &Stop{State: e.State, Reason: e.Reason, Hint: e.Hint, Summary: e.Result.Summary, Cut: e.Cut}
	for _, r := range s.Roles {
		r.Requests, r.Queries = nil, nil
	}
	s.reindex()
}
