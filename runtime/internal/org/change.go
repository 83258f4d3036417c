package org

import (
	"reflect"
	"slices"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
)

var removed = Failure{Class: hostabi.FailFatal, Reason: "it was removed from the org file"}

// Spec returns the org as the run last adopted it.
func (s *State) Spec() Spec {
	spec := Spec{Name: s.Name, Limits: s.Limits}
	for _, r := range s.Roles {
		if !r.Removed {
			spec.Roles = append(spec.Roles, r.RoleSpec)
		}
	}
	return spec
}

// change adopts an edited org file.
func (d *decision) change(spec Spec) {
	if reflect.DeepEqual(spec, d.Spec()) {
		return
	}
	present := slices.DeleteFunc(slices.Clone(d.Roles), func(r *Role) bool { return r.Removed })
	runners := map[*Role]string{}
	for _, r := range present {
		runners[r] = r.Runner
	}
	d.emit(nil, &orgChanged{Org: spec})
	for _, r := range present {
		switch {
		case r.Removed:
			d.giveUp(r, removed)
		case r.Runner != runners[r]:
			d.resetConversation(r, "its runner changed")
		}
	}
}

type orgChanged struct {
	Org Spec `json:"org"`
}

func (e *orgChanged) apply(s *State, _ *Role) {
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
	s.Name, s.Limits = spec.Name, spec.Limits
	roles := make([]*Role, 0, len(spec.Roles))
	kept := roleSet{}
	for _, rs := range spec.Roles {
		r := s.Role(rs.ID)
		switch {
		case r == nil:
			r = &Role{Phase: Parked, Generation: 1, Conversation: Conversation{Number: 1}}
		case r.Removed:
			r.Removed, r.Phase, r.Trouble, r.Until = false, Parked, nil, time.Time{}
		}
		r.RoleSpec = rs
		kept.keep(r, true)
		roles = append(roles, r)
	}
	for _, r := range s.Roles {
		if _, ok := kept[r]; !ok {
			r.Removed = true
			roles = append(roles, r)
		}
	}
	s.Roles = roles
	s.reindex()
}
