package runtime

import (
	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/provider"
	"github.com/agentrt/agentrt/runtime/internal/team"
)

// A Role is a seat in an org file.
type Role struct {
	ID        string `json:"id"`
	ReportsTo string `json:"reports_to,omitempty"`
	Provider  string `json:"provider"`
	Runner    string `json:"runner"`
	Model     string `json:"model,omitempty"`
	// Billing is "key" for an API key, "login" for a CLI's own sign-in, "none" where
	// no credential is given, or "scripted".
	Billing string `json:"billing"`
	// KeyEnv is the variable that holds the key. It is empty if a command prints it.
	KeyEnv string `json:"key_env,omitempty"`
	// Metering is "reserved" where no budget can be passed, "reported" where a CLI is
	// stopped once it says that one has been, or "unmetered".
	Metering string `json:"metering"`
	// Worker is the label of the workers that run it, and empty for the host.
	Worker string `json:"worker,omitempty"`
	// Budget is its own, within the run's.
	Budget  api.Budget `json:"budget"`
	Sandbox Sandbox    `json:"sandbox"`
	// Fallback is the role as it is while its provider is out of quota.
	Fallback *Role `json:"fallback,omitempty"`
}

// Roles returns the org's roles, with the lead first.
func (o *Org) Roles() []Role {
	access := map[*config.Provider]provider.Access{}
	for _, p := range o.plan.File.Providers {
		access[p] = provider.Resolve(p)
	}
	describe := func(r *config.Role) Role {
		a := access[r.Provider]
		return Role{
			ID: r.ID, ReportsTo: r.ReportsTo, Provider: a.Name, Runner: a.Runner.Name, Model: r.Model,
			Billing: string(a.Billing), KeyEnv: a.KeyEnv, Metering: string(team.Metering(r.Provider)),
			Budget: publishBudget(r.Budget), Sandbox: publishSandbox(r), Worker: r.Worker,
		}
	}
	roles := make([]Role, len(o.plan.File.Roles))
	for i, r := range o.plan.File.Roles {
		if roles[i] = describe(r); r.Fallback != nil {
			roles[i].Fallback = new(describe(r.Fallback))
		}
	}
	return roles
}
