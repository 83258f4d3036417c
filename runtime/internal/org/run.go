package org

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
)

// A Stop is why a run pauses or ends.
type Stop struct {
	// State is what the run comes to.
	State  RunState `json:"state"`
	Reason string   `json:"reason,omitempty"`
	Hint   string   `json:"hint,omitempty"`
	// Summary is the lead's account of an outcome.
	Summary string `json:"summary,omitempty"`
	// Deadline is when turns that are still running get cut off.
	Deadline time.Time `json:"deadline"`
	// Cut lists the roles whose turns were.
	Cut []string `json:"cut,omitempty"`
}

func (in Start) decide(d *decision) error {
	if d.Seq > 0 {
		return errors.New("the run has already started")
	}
	d.Run = in.Run
	d.emit(nil, &runStarted{Goal: in.Goal, Workspace: in.Workspace, Org: in.Spec, Books: in.Books})
	d.resumeProviders(false)
	d.touch(d.lead())
	return nil
}

type runStarted struct {
	Goal      string `json:"goal"`
	Workspace string `json:"workspace"`
	Org       Spec   `json:"org"`
	Books     Books  `json:"books"`
}

func (e *runStarted) apply(s *State, _ *Role) {
	s.State, s.Goal, s.Workspace = Running, e.Goal, e.Workspace
	s.Started, s.Worked, s.Books = s.Updated, s.Updated, e.Books.clone()
	s.adopt(e.Org)
	s.lead().Mail.Put(mail.Message{ID: string(mail.Goal), Kind: mail.Goal})
}

func (in Pause) decide(d *decision) error {
	if d.State.State != Running {
		return nil
	}
	stop := Stop{State: Paused, Reason: in.Reason, Hint: in.Hint}
	if in.Now {
		stop.Deadline = d.now
	}
	d.stop(stop)
	if in.Now {
		for _, r := range d.live.sorted() {
			d.closeSession(r, true)
		}
	}
	return nil
}

func (in Abandon) decide(d *decision) error {
	if d.State.State != Paused {
		return fmt.Errorf("run %s is %s, and only a paused run can be given up", d.Run, d.State.State)
	}
	d.finish(Stop{State: Failed, Reason: in.Reason})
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
// once they are all gone.
func (d *decision) drain() {
	late := !d.now.Before(d.Stop.Deadline)
	for _, r := range d.live.sorted() {
		for !late && r.finishing() && len(r.Requests) > 0 {
			d.closeRequest(r, r.Requests[0])
		}
		if late || !r.finishing() {
			d.closeSession(r, false)
		}
	}
	if d.serveCalls(); len(d.live) == 0 {
		d.finish(*d.Stop)
	}
}

func (d *decision) finish(stop Stop) {
	var cut []string
	for _, r := range d.Roles {
		if r.Turn != nil && r.Phase != GivenUp {
			cut = append(cut, r.ID)
		}
	}
	if stop.State == Paused {
		d.emit(nil, &runPaused{Reason: stop.Reason, Hint: stop.Hint, Cut: cut})
		return
	}
	d.emit(nil, &runEnded{
		State: stop.State, Reason: stop.Reason, Hint: stop.Hint, Cut: cut,
		Result: Result{Summary: stop.Summary, Path: d.Workspace, Files: []string{}},
	})
}

type runStopping struct {
	Stop
	// Roles are those whose turns it waits for.
	Roles []string `json:"roles,omitempty"`
}

func (e *runStopping) apply(s *State, _ *Role) {
	s.Stop, s.Held = new(e.Stop), false
	s.clearQueues()
}

type runPaused struct {
	Reason string `json:"reason"`
	Hint   string `json:"hint,omitempty"`
	// Cut lists the roles that were in the middle of a turn.
	Cut []string `json:"cut,omitempty"`
}

func (e *runPaused) apply(s *State, _ *Role) {
	s.State, s.Held, s.Stop = Paused, false, &Stop{State: Paused, Reason: e.Reason, Hint: e.Hint, Cut: e.Cut}
}

// A Result is what a run leaves behind.
type Result struct {
	Summary string   `json:"summary"`
	Path    string   `json:"path"`
	Branch  string   `json:"branch"`
	Base    string   `json:"base"`
	Files   []string `json:"files"`
}

type runEnded struct {
	State  RunState `json:"state"`
	Reason string   `json:"reason,omitempty"`
	Hint   string   `json:"hint,omitempty"`
	Cut    []string `json:"cut,omitempty"`
	Result Result   `json:"result"`
}

func (e *runEnded) apply(s *State, _ *Role) {
	s.State = e.State
	s.Stop = &Stop{State: e.State, Reason: e.Reason, Hint: e.Hint, Summary: e.Result.Summary, Cut: e.Cut}
	for _, r := range s.Roles {
		r.Requests = nil
	}
	s.reindex()
}
