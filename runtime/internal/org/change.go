package org

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
)

var removed = Failure{Class: hostabi.FailFatal, Reason: "it was removed from the org file"}

// A Change is one difference between two versions of an org file. Old or New is
// empty where the key or role was added or removed.
type Change struct {
	Key string `json:"key"`
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

// Changes lists how spec differs from the org as the run last adopted it.
func (s *State) Changes(spec Spec) []Change {
	before, after := s.spec().keys(), spec.keys()
	all := maps.Clone(before)
	maps.Copy(all, after)
	var changes []Change
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if before[key] != after[key] {
			changes = append(changes, Change{Key: key, Old: before[key], New: after[key]})
		}
	}
	return changes
}

// keys adds to what the file says what it means by saying nothing.
func (spec Spec) keys() map[string]string {
	keys := map[string]string{}
	maps.Copy(keys, spec.Written)
	for i, r := range spec.Roles {
		if keys["roles."+r.ID] = "a role"; i == 0 {
			keys["roles."+r.ID] = "the lead"
		}
	}
	return keys
}

func (s *State) spec() Spec {
	spec := Spec{Name: s.Name, Revision: s.Revision, Written: s.Written, Limits: s.Limits, Providers: s.Providers}
	for _, r := range s.Roles {
		if !r.Removed {
			spec.Roles = append(spec.Roles, RoleSpec{ID: r.ID, Manager: r.Manager, Seat: r.Assigned, Fallback: r.Fallback, Budget: r.Budget})
		}
	}
	return spec
}

func (in Reload) decide(d *decision) error {
	if !d.accepting() {
		return errors.New("the run is stopping\n  once it has stopped, continue it under the edited file with: agentrt run")
	}
	if lead := d.lead().ID; !strings.EqualFold(in.Spec.Roles[0].ID, lead) {
		return fmt.Errorf("the lead cannot change from %s to %s while the run is going\n"+
			"  stop the run, and run it again", lead, in.Spec.Roles[0].ID)
	}
	d.change(in.Spec)
	return nil
}

// change adopts an edited org file.
func (d *decision) change(spec Spec) {
	// The same file can come to other seats, once a plugin has changed.
	if spec.Revision == d.Revision && reflect.DeepEqual(spec.Roles, d.spec().Roles) {
		return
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
		if r.Outdated = r.Phase.hasSession(); r.Chosen != nil && e.affects(r.ID, *r.Chosen) {
			r.Chosen = nil
		}
		if p := r.Replacement; p != nil && p.OldChoice != nil && e.affects(r.ID, *p.OldChoice) {
			p.OldChoice = nil
		}
		if p := r.Replacement; p != nil && e.affects(r.ID, p.Seat) {
			i := slices.IndexFunc(e.Org.Roles, func(rs RoleSpec) bool { return strings.EqualFold(rs.ID, r.ID) })
			p.Seat = e.Org.Roles[max(i, 0)].Seat
		}
	}
	old := s.lead()
	s.Reached = nil
	s.adopt(e.Org)
	if lead, goal := s.lead(), string(mail.Goal); lead != old {
		old.Mail.Remove(goal)
		lead.Mail.Put(mail.Message{ID: goal, Kind: mail.Goal})
		lead.brief()
	}
}

// affects reports whether the change could make a seat unfit that was chosen for a
// role in a replacement. The role then returns to the file's.
func (e *orgChanged) affects(role string, seat Seat) bool {
	tables := []string{"roles." + role, "providers." + seat.Provider, "policy", "tools"}
	return slices.ContainsFunc(e.Changes, func(c Change) bool {
		last := c.Key[strings.LastIndex(c.Key, ".")+1:]
		return last == "runner" || last == "reports_to" || slices.ContainsFunc(tables, func(table string) bool {
			return strings.HasPrefix(strings.ToLower(c.Key)+".", strings.ToLower(table)+".")
		})
	})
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
			// Its id keeps this spelling for the whole run.
			r = &Role{ID: rs.ID, Phase: Parked, Generation: 1, Conversations: 1, Conversation: Conversation{Number: 1}}
		}
		refunded := r.Budget != rs.Budget && (r.Leaving != nil || r.Trouble != nil && r.Trouble.Class == classBudget)
		if r.Budget, r.Fallback = rs.Budget, rs.Fallback; refunded {
			r.Leaving = nil
		}
		if (r.Removed || refunded) && r.Phase == GivenUp {
			r.Phase, r.Trouble, r.Until = Parked, nil, time.Time{}
		}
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
	}
	s.Roles = roles
	s.reindex()
}
