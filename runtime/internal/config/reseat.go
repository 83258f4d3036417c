package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// AllProviders returns those in use, and then the spare ones.
func (o *Org) AllProviders() []*Provider { return slices.Concat(o.Providers, o.Spare) }

// Reseat returns a copy of role on another provider or model, if the file would
// be valid that way and its policy no weaker. An empty provider means the role's
// own, and an empty model the provider's. The copy has a Fallback if its
// provider has one that it could also move to.
func (o *Org) Reseat(role *Role, provider, model string) (*Role, error) {
	moved := new(*role)
	if provider != "" && !strings.EqualFold(provider, role.Provider.Name) {
		all := o.AllProviders()
		i := slices.IndexFunc(all, func(p *Provider) bool { return strings.EqualFold(p.Name, provider) })
		if i < 0 {
			names := make([]string, len(all))
			for i, p := range all {
				names[i] = p.Name
			}
			return nil, fmt.Errorf("there is no provider %q; choose from: %s", provider, tomlfile.List(names))
		}
		moved = role.on(all[i])
	}
	moved.Model = cmp.Or(model, moved.Model)
	if why := o.misfit(role, moved); why != "" {
		return nil, fmt.Errorf("role %s cannot move to provider %s: its runner, %s, %s", role.ID, moved.Provider.Name, moved.Provider.Runner.Name, why)
	}
	if o.lacksPrice(moved) {
		return nil, fmt.Errorf("role %s cannot move to provider %s: no price is known for %s, so %s could not be kept", role.ID, moved.Provider.Name, nameModel(moved), o.usdLimit(moved))
	}
	if other := moved.Provider.Fallback; other != nil {
		if seat := moved.on(other); o.misfit(moved, seat) == "" && !o.lacksPrice(seat) {
			moved.Fallback = seat
		}
	}
	return moved, nil
}

// on returns a copy of the role on another provider, with that one's model.
func (r *Role) on(p *Provider) *Role {
	moved := *r
	moved.Provider, moved.Model, moved.Effort, moved.Fallback = p, p.Model, p.Effort, nil
	return &moved
}

// misfit says what about its new runner keeps a role from moving, or is empty.
func (o *Org) misfit(was, moved *Role) string {
	runner := moved.Provider.Runner
	isReport := func(r *Role) bool { return r.ReportsTo == was.ID }
	switch {
	case moved.Model != "" && !slices.Contains(runner.Settings, hostabi.SettingModel):
		return "takes no model"
	case moved.Model == "" && slices.Contains(runner.Requires, hostabi.SettingModel):
		return "needs a model to be named"
	case len(moved.Provider.Command) == 0 && slices.Contains(runner.Requires, hostabi.SettingCommand):
		return "needs a command, which the provider lacks"
	case !runner.Has(hostabi.FeatureTools) && (slices.ContainsFunc(o.Roles, isReport) || len(was.MCP)+len(was.Sets) > 0):
		return "cannot call the tools that the role needs"
	case was.Worker != "" && moved.Provider.boundToHost() != "":
		return moved.Provider.boundToHost() + ", and the role runs on a worker"
	case was.keptBy(runner) != "":
		return "has its own " + was.keptBy(runner) + " tool, which tools_deny cannot withhold"
	}
	if unmet := moved.unmetNeeds(); len(unmet) > 0 {
		return fmt.Sprintf("needs %s to go with %s", anyOf(runner.Needs[unmet[0]]), unmet[0])
	}
	guards := func(r hostabi.Runner, kind hostabi.OperationKind) bool {
		return r.Kind == hostabi.KindAPI || slices.Contains(r.Guards, kind)
	}
	for _, r := range settingsOf(was.Policy).restrictions() {
		if kind := r.kind; guards(was.Provider.Runner, kind) && !guards(runner, kind) {
			return operations[kind] + " without asking, so the role's policy would not hold"
		}
	}
	return ""
}
