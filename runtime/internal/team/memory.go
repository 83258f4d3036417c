package team

import (
	"cmp"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/admit"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

// What is expected of trees that were never measured, where the file does not say.
const (
	guessCLI     = 320 << 20
	guessCommand = 256 << 20
)

// Limits returns an org's bounds on memory.
func Limits(file *config.Org) admit.Limits {
	return admit.Limits{Reserve: file.Memory.Reserve, ReservePercent: file.Memory.ReservePercent, Limit: file.Memory.Limit}
}

// memory returns what an agent's trees ask for. Under its Kind the core keeps what they
// are seen to take.
func memory(id string, role *config.Role, p *config.Provider, sizes map[string]int64) (_ admit.Request, expendable int) {
	expendable, kind := proc.ExpendableWorker, p.Name
	// A role with a figure of its own is not like its provider's others.
	if role.Memory.Expect > 0 {
		kind += "/" + role.ID
	}
	lead := role.ReportsTo == "" && org.Depth(id) == 0
	if lead {
		expendable = proc.ExpendableLead
	}
	learnt := sizes[kind] + sizes[kind]/10
	expect := cmp.Or(learnt, role.Memory.Expect, guessCLI)
	if p.Runner.Kind == hostabi.KindAPI {
		// A hundred small commands say nothing of the build that comes next.
		expect = max(learnt, cmp.Or(role.Memory.Expect, guessCommand))
	}
	return admit.Request{
		Role: id, Kind: kind, Expect: expect, Guess: expect != role.Memory.Expect, Limit: role.Memory.Limit, Lead: lead,
	}, expendable
}

// Resident returns the bytes that each agent's processes took when they were last measured.
func (t *Team) Resident() map[string]int64 {
	bytes := map[string]int64{}
	if t.pool != nil {
		for id, role := range t.pool.Report().Roles {
			bytes[id] = role.Used
		}
	}
	return bytes
}
