package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/runtime/api"
)

// A Member is a role or a sub-agent, at its place in the org's tree.
type Member struct {
	api.Role
	// Title is what a sub-agent is to do.
	Title string
	// branch is the part of the tree that is drawn before its name.
	branch string
}

// Members returns a run's roles and sub-agents, in no tree.
func Members(s api.Status) []Member {
	var members []Member
	for _, r := range s.Roles {
		members = append(members, Member{Role: r})
	}
	for _, a := range s.Agents {
		members = append(members, memberOf(a))
	}
	return members
}

func memberOf(a api.Agent) Member {
	return Member{Title: a.Title, Role: api.Role{
		ID: a.ID, ReportsTo: a.Parent, State: a.State, WaitingFor: a.WaitingFor, Reason: a.Reason, Model: a.Model, Spend: a.Spend, Memory: a.Memory,
	}}
}

// Gone reports whether the member is a sub-agent that has ended.
func (m Member) Gone() bool { return m.ID != Root(m.ID) && ended(m.State) }

func (m Member) doing(now time.Time) string {
	if m.Title == "" {
		return activity(m.Role, now)
	}
	return join(": ", stateOf(m.Role), m.Reason) + " · " + m.Title
}

// Resting reports whether the member has nothing to do, or only waits in line.
func (m Member) Resting() bool {
	return m.look() == idle || m.Gone() || m.Place > 1 || m.WaitingFor == "slot" && m.Place == 0 || m.WaitingFor == "pause" || m.WaitingFor == "restore"
}

// Describe says all that is known of a member, the most telling first.
func (m Member) Describe(now time.Time) string {
	spent := roleSpend(m.Role)
	return safe.Line(join(" · ", m.ID+": "+m.doing(now), join(", ", spent[1], spent[2], size(m.Memory)), cmp.Or(m.Model, m.Provider)))
}

// spent is the member's tokens, against its own budget if it has one.
func (m Member) spent() string {
	switch {
	case m.Budget.Tokens != nil:
		return rough(m.Spend.Tokens) + "/" + rough(*m.Budget.Tokens)
	case m.Spend.Tokens == 0:
		return ""
	}
	return about(m.Spend) + rough(m.Spend.Tokens)
}

// Root is the role that a sub-agent works for, at whatever depth. For a role it is that.
func Root(id string) string {
	role, _, _ := strings.Cut(id, ".")
	return role
}

func ended(state string) bool {
	return slices.Contains([]string{"done", "failed", "cancelled", "timed_out"}, state)
}
