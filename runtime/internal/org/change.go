package org

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
)

var removed = Failure{Class: hostabi.FailFatal, Reason: "it was removed from the org file"}

// Reload has a running run adopt an edited org file.
type Reload struct{ Spec Spec }

func (in Reload) decide(d *decision) error {
	if !d.accepting() {
		return errors.New("the run is stopping\n  once it has stopped, continue it under the edited file with: agentrt run")
	}
	if lead := d.lead().ID; !strings.EqualFold(in.Spec.Roles[0].ID, lead) {
		return fmt.Errorf("the lead cannot change from %s to %s while the run is going\n"+
			"  stop the run, and run it again", lead, in.Spec.Roles[0].ID)
	}
	d.change(in.Spec)
	d.resumeProviders(false)
	return nil
}

// Reconfigure gives a role's session the policy and limits of another revision.
type Reconfigure struct {
	Role, Revision string
	Seat           Seat
	Sizes          map[string]int64
}

func (Reconfigure) effect() {}

// change adopts an edited org file.
func (d *decision) change(spec Spec) {
	// The same file can come to other seats, once a plugin has changed.
	if spec.Revision == d.Revision && reflect.DeepEqual(spec.Roles, d.spec().Roles) {
		return
	}
	for _, r := range d.active.sorted() {
		if r.replacing() && spec.keep(r, &r.Replacement.Seat) == nil {
			f := Failure{Class: hostabi.FailFatal, Reason: "the org file was edited, and no longer allows for it"}
			d.receipt(r, "rolled_back", &f)
			if d.emit(r, &replacementDropped{f}); r.Phase == Starting {
				d.closeSession(r, false) // it has no slot
			}
		}
	}
	d.emit(nil, &orgChanged{Changes: d.Changes(spec), Org: spec})
	for _, r := range d.Roles {
		switch d.touch(r); {
		case r.Removed:
			d.dismiss(r)
		case r.Phase.hasSession():
			// The policy holds at once. The rest needs a new session, after this turn.
			d.effects = append(d.effects, Reconfigure{Role: r.ID, Revision: d.Revision, Seat: r.nextSeat(), Sizes: d.Books.Sizes})
		}
	}
}

// dismiss takes the next step in seeing off a role that has left the org file or
// spent its budget.
func (d *decision) dismiss(r *Role) {
	switch {
	case r.Phase.hasSession():
		d.closeSession(r, false)
	case r.Removed && r.Phase != GivenUp:
		d.giveUp(r, removed)
	case r.Leaving != nil:
		d.giveUp(r, *r.Leaving)
	}
}

type orgChanged struct {
	Changes []Change `json:"changes,omitempty"`
	Org     Spec     `json:"org"`
}

func (e *orgChanged) apply(s *State, _ *Role) {
	for _, r := range s.Roles {
		r.Outdated, r.Chosen, r.Fits = r.Phase.hasSession(), e.Org.keep(r, r.Chosen), 0
		r.RaisedPrice = nil
		r.Mail.Remove(budgetNote) // the budget may have been raised
		p := r.Replacement
		if p == nil {
			continue
		}
		if seat := e.Org.keep(r, &p.Seat); seat != nil {
			p.Seat = *seat
		}
		if p.Before != nil {
			p.Before.Chosen = e.Org.keep(r, p.Before.Chosen)
		}
	}
	// A provider whose settings have changed has yet to prove itself.
	for _, c := range e.Changes {
		if path := strings.Split(c.Key, "."); path[0] == "providers" && len(path) > 1 {
			maps.DeleteFunc(s.Reached, func(endpoint string, _ bool) bool { return strings.HasPrefix(endpoint, path[1]+"/") })
			maps.DeleteFunc(s.Fits, func(endpoint string, _ Fit) bool { return strings.HasPrefix(endpoint, path[1]+"/") })
		}
	}
	old := s.lead()
	s.adopt(e.Org)
	if lead, goal := s.lead(), string(mail.Goal); lead != old {
		old.Mail.Remove(goal)
		lead.Mail.Put(mail.Message{ID: goal, Kind: mail.Goal})
		lead.brief()
	}
}

// adopt makes the state's roles those of spec. A role that spec lacks is kept,
// with its spend and mail, in case it comes back.
func (s *State) adopt(spec Spec) {
	s.Name, s.Revision, s.Written = spec.Name, spec.Revision, spec.Written
	s.Limits, s.Providers = spec.Limits, spec.Providers
	roles := make([]*Role, 0, len(spec.Roles))
	kept := roleSet{}
	for _, rs := range spec.Roles {
		r := s.Role(rs.ID)
		if r == nil {
			r = newRole(rs.ID)
		}
		// A move to another runner can cost a role its notes. So it does not follow its fallback
		// there, but goes home, and is diverted anew only if its provider is still paused.
		if r.Fallback != nil && rs.Fallback != nil && r.Fallback.Runner != rs.Fallback.Runner {
			r.Diverted = false
		}
		// The edit may have mended what it was given up for.
		if r.Budget, r.Fallback, r.Leaving = rs.Budget, rs.Fallback, nil; r.Phase == GivenUp {
			r.revive()
		}
		r.Sets, r.Fence = rs.Sets, rs.Fence
		if r.Removed, r.Manager, r.Assigned = false, rs.Manager, rs.Seat; !r.Phase.hasSession() {
			r.reseat()
		}
		kept.keep(r, true)
		roles = append(roles, r)
	}
	for _, r := range s.Roles {
		if _, ok := kept[r]; !ok {
			r.Removed, r.Replacement = true, nil
			roles = append(roles, r)
		}
		// A sub-agent comes after its root, and follows it.
		if root := s.root(r); root != r {
			if r.Removed, r.Assigned, r.Fallback = root.Removed, root.Assigned, root.Fallback; !r.Phase.hasSession() {
				r.reseat()
			}
		}
	}
	s.Roles = roles
	s.reindex()
}
