package org

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

const (
	// restorePatience is how long the restore queue waits for one agent before
	// it starts the next.
	restorePatience = 30 * time.Second
	// staleAfter is the age from which an agent is told how old its work is.
	staleAfter = time.Hour
)

// Recover pauses a run that was running when its process ended. It does nothing
// to any other, and comes first whenever a stored run is loaded.
type Recover struct{}

func (Recover) decide(d *decision) error {
	if !d.running() {
		return nil
	}
	// The run stopped at its last event, and its work has lain since then.
	d.now, d.local = d.Updated, d.Updated.In(d.local.Location())
	d.abandonSessions()
	d.haltChecks()
	const reason = "its process ended without warning"
	if d.Stop != nil && d.Stop.State.Ended() && d.inWorktrees() {
		d.emit(nil, &runPaused{Reason: reason, Cause: Crashed, Outcome: d.Stop})
	} else {
		d.stop(Stop{State: Paused, Reason: reason, Cause: d.unlessHeld(Crashed)})
	}
	return nil
}

// abandonSessions settles the sessions of a process that is gone.
func (d *decision) abandonSessions() {
	for _, r := range d.live.sorted() {
		d.sessionGone(r)
		d.emit(r, &agentParked{})
	}
}

// Resume continues a paused run under the org file as it is now.
type Resume struct {
	Spec  Spec
	Shift Shift
}

func (in Resume) decide(d *decision) error {
	if d.State.State != Paused {
		return fmt.Errorf("run %s is %s, and only a paused run can be resumed", d.Run, d.State.State)
	}
	if outcome := d.Outcome; outcome != nil {
		d.change(in.Spec)
		d.emit(nil, &runResumed{Goal: d.Goal})
		d.stop(Stop{State: outcome.State, Reason: outcome.Reason, Hint: outcome.Hint, Summary: outcome.Summary})
		return nil
	}
	age, before := d.now.Sub(d.Worked), d.Shift
	d.change(in.Spec)

	var back []*Role
	for _, r := range d.Roles {
		if (r.hasWork() || len(r.Requests) > 0) && !r.Removed && !r.replacing() {
			back = append(back, r)
		}
	}
	d.sortForRestore(back)
	resumed := &runResumed{Goal: d.Goal, Shift: in.Shift}
	for _, r := range back {
		resumed.Roles = append(resumed.Roles, r.ID)
	}
	d.emit(nil, resumed)
	d.takeBackWarning(before)

	d.resumeProviders(false)
	d.touchAll()
	for _, r := range d.Roles {
		d.saveResult(r)
	}
	for _, out := range d.Outbox {
		d.effects = append(d.effects, Dispatch{out.Parcel})
	}
	for _, r := range back {
		if stale := age > staleAfter; r.Turn != nil || stale {
			text := prompt.Note("resumed", prompt.Facts{"Cut": r.Turn != nil, "Stale": stale, "Age": age})
			d.sendNote(r, &noteSent{ID: recoveryNote, Text: text, Quiet: true})
		}
	}
	return nil
}

// sortForRestore puts first the roles that the operator waits for, longest wait
// first, then the lead, then managers.
func (s *State) sortForRestore(roles []*Role) {
	managers := map[string]bool{}
	for _, r := range s.Roles {
		managers[r.Manager] = true
	}
	class := func(r *Role) int {
		switch {
		case !r.Summoned.IsZero():
			return 0
		case r == s.lead():
			return 1
		case managers[r.ID]:
			return 2
		}
		return 3
	}
	slices.SortStableFunc(roles, func(a, b *Role) int {
		return cmp.Or(cmp.Compare(class(a), class(b)), a.Summoned.Compare(b.Summoned))
	})
}

// runResumed gives every role a new chance, since the operator may have mended
// what was wrong.
type runResumed struct {
	Goal string `json:"goal"`
	Shift
	// Roles come back in this order.
	Roles []string `json:"roles,omitempty"`
}

func (e *runResumed) apply(s *State, _ *Role) {
	s.State, s.Stop, s.Outcome, s.Nudges, s.Pressure = Running, nil, nil, 0, false
	s.Fits, s.Shift = nil, e.Shift
	for endpoint := range s.Reached {
		s.Reached[endpoint] = false
	}
	for _, r := range s.Roles {
		if !r.Removed {
			r.revive()
		}
	}
	s.Restore = slices.Clone(e.Roles)
	for _, id := range e.Roles {
		s.Role(id).Restoring = true
	}
	s.reindex()
}

// restored lets the restore queue move past r.
func (s *State) restored(r *Role) {
	if r.Restoring {
		r.Restoring, r.Until, s.Restore = false, time.Time{}, without(s.Restore, r.ID)
	}
}

// agentSlow says that the restore queue no longer waits for a starting agent.
type agentSlow struct{}

func (*agentSlow) apply(s *State, r *Role) {
	s.restored(r)
	r.Until = time.Time{}
}
