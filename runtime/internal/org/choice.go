package org

import (
	"slices"
	"strings"
)

// A Choice is a provider and model that a replacement has given a role, or a role its sub-agent.
type Choice struct {
	Role string `json:"role"`
	Seat
}

func (c Choice) is(r *Role, seat *Seat) bool {
	return c.Role == Root(r.ID) && c.endpoint() == seat.endpoint()
}

// Choices returns those that an edited org file must be asked about.
func (s *State) Choices() []Choice {
	var choices []Choice
	for _, r := range s.Roles {
		seats := []*Seat{r.Chosen}
		if p := r.Replacement; p != nil {
			if seats = append(seats, &p.Seat); p.Before != nil {
				seats = append(seats, p.Before.Chosen)
			}
		}
		for _, seat := range seats {
			if seat != nil && !slices.ContainsFunc(choices, func(c Choice) bool { return c.is(r, seat) }) {
				choices = append(choices, Choice{Role: Root(r.ID), Seat: *seat})
			}
		}
	}
	return choices
}

// keep returns what a chosen seat becomes under spec. That is nil if it no longer
// fits, or if the file itself now gives the role another provider or model.
func (spec Spec) keep(r *Role, chosen *Seat) *Seat {
	if chosen == nil {
		return nil
	}
	i := slices.IndexFunc(spec.Roles, func(rs RoleSpec) bool { return strings.EqualFold(rs.ID, Root(r.ID)) })
	j := slices.IndexFunc(spec.Choices, func(c Choice) bool { return c.is(r, chosen) })
	if i < 0 || j < 0 || spec.Roles[i].endpoint() != r.Assigned.endpoint() {
		return nil
	}
	seat := spec.Choices[j].Seat
	if r.Child != nil {
		seat.Effort = chosen.Effort
	}
	return &seat
}
