package prompt

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// These bound what the org adds to each request, whatever its size. The lead
// has to give out the work, so it is told of more roles.
const (
	maxRoster     = 250
	maxLeadRoster = 16 << 10
	maxGoalQuoted = 300
)

// A Seat is what an agent is told of its place in the org. Nothing in it changes
// during a run, so providers can cache the start of every request.
type Seat struct {
	Org, Goal string
	Self      Colleague
	// Manager is nil for the lead.
	Manager *Colleague
	// Peers share its manager, and include itself.
	Reports, Peers []Colleague
	// Instructions are the org file's own, for this role.
	Instructions string
	// Toolless says that it cannot call the org's tools.
	Toolless bool
	// Respawns says that the org lets its lead replace roles.
	Respawns bool
	// Sets are its optional sets of tools, and Withheld single tools that it does not get.
	Sets, Withheld []string
	// Worktree says that it has a checkout of its own. Check is the workspace's.
	Worktree bool
	Check    string
	// Outputs must exist before the goal is achieved.
	Outputs []string
	// Unattended says that there is no person to ask.
	Unattended bool
	// Sandboxed says that its commands run in the OS sandbox, and that the host cannot
	// explain their failures as they happen.
	Sandboxed bool
	// Parent is set for a sub-agent.
	Parent string
}

// Leads reports whether it is the lead's.
func (s Seat) Leads() bool { return s.Manager == nil && s.Parent == "" }

// Has reports whether the seat has a set of tools.
func (s Seat) Has(set string) bool { return slices.Contains(s.Sets, set) }

// A Colleague is a role, as others know it.
type Colleague struct{ ID, Title string }

func (c Colleague) String() string {
	if c.Title == "" {
		return c.ID
	}
	return c.ID + " (" + Line(c.Title) + ")"
}

// Instructions returns the agent's system prompt.
func Instructions(seat Seat) []byte {
	room := maxRoster
	if seat.Manager == nil {
		room = maxLeadRoster
	}
	var b bytes.Buffer
	name := "instructions.tmpl"
	if seat.Parent != "" {
		name = "child.tmpl"
	}
	render(&b, name, Facts{
		"Seat": seat, "Lead": seat.Manager == nil, "Goal": Clip(seat.Goal, maxGoalQuoted),
		"Reports": roster(seat.Reports, len(seat.Reports), seat.Self, room), "Peers": roster(seat.Peers, len(seat.Peers)-1, seat.Self, maxRoster),
		"Instructions": strings.TrimSpace(seat.Instructions),
	})
	return bytes.TrimSpace(b.Bytes())
}

// roster names as many colleagues as fit in room, and counts the rest of the others than self.
func roster(colleagues []Colleague, others int, self Colleague, room int) string {
	var names []string
	for _, c := range colleagues {
		if room <= 0 {
			break
		}
		if c.ID != self.ID {
			names = append(names, c.String())
			room -= len(names[len(names)-1]) + len(", ")
		}
	}
	if more := others - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}
