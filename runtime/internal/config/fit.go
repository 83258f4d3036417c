package config

import (
	"fmt"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// scriptedModel is the model of a scripted role whose runner insists on one.
const scriptedModel = "scripted"

// checkFit holds what the file asks of each role against what its runner's
// manifest offers.
func (l *loader) checkFit(org tuning) {
	used := slices.DeleteFunc(slices.Clone(l.used), func(p *providerEntry) bool { return !p.hasRunner() })
	for _, p := range used {
		l.tune(p, org)
		p.checkRequired(org)
		p.checkNeeds()
		l.checkWithheld(p)
		if !p.Runner.Has(hostabi.FeatureTools) {
			p.checkToolless()
		}
	}
	l.checkEnforcement(used)
	for _, p := range slices.Concat(used, l.providers.items) {
		p.setDefaults(p.or(org))
	}
}

// setDefaults settles what a role gets that is moved to the provider.
func (p *providerEntry) setDefaults(t tuning) {
	if p.honours(hostabi.SettingModel) {
		p.Model = p.orScripted(t.model.value)
	}
	if p.honours(hostabi.SettingEffort) {
		p.Effort = t.effort.value
	}
}

func (p *providerEntry) orScripted(model string) string {
	wanted := slices.Concat(p.Runner.Requires, p.Runner.Needs[hostabi.SettingBaseURL])
	if model == "" && p.Script != "" && slices.Contains(wanted, hostabi.SettingModel) {
		return scriptedModel
	}
	return model
}

// tune settles the model and effort of a provider's roles.
func (l *loader) tune(p *providerEntry, org tuning) {
	for _, role := range p.roles {
		t := role.or(p.or(org))
		role.Model = p.orScripted(p.accept(hostabi.SettingModel, t.model, org.model))
		role.Effort = p.accept(hostabi.SettingEffort, t.effort, org.effort)
	}
	l.warnIfIgnored(p, hostabi.SettingModel, org.model)
	l.warnIfIgnored(p, hostabi.SettingEffort, org.effort)
}

// accept returns the value if the runner honours it. Only the org's may go
// unused, since it is meant for other runners too.
func (p *providerEntry) accept(name hostabi.Setting, s, org setting[string]) string {
	if p.honours(name) {
		return s.value
	}
	if s.from != nil && s != org {
		p.refuseUnlessHonoured(name, s.from)
	}
	return ""
}

func (l *loader) warnIfIgnored(p *providerEntry, name hostabi.Setting, org setting[string]) {
	if org.from != nil && !p.honours(name) {
		l.warn(org.from.Place(), fmt.Sprintf("%s does not apply to %s: runner %s has no such setting", name, nameRoles(p.roles), p.Runner.Name),
			"set it only on the roles or providers that take it")
	}
}

func (p *providerEntry) checkRequired(org tuning) {
	for _, name := range p.Runner.Requires {
		if slices.Contains(p.given, name) {
			continue
		}
		line := fmt.Sprintf(`%s = "…"`, name)
		switch name {
		case hostabi.SettingCommand:
			line = `command = ["program"]`
		case hostabi.SettingMaxOutput, hostabi.SettingContextWindow:
			line = fmt.Sprintf("%s = …", name)
		}
		lacking := slices.DeleteFunc(slices.Clone(p.roles), func(r *roleEntry) bool {
			t := r.or(org)
			return name == hostabi.SettingModel && t.model.from != nil || name == hostabi.SettingEffort && t.effort.from != nil
		})
		if len(lacking) == 0 {
			continue
		}
		var hint string
		switch {
		case p.at.IsTable():
			hint = fmt.Sprintf("add %s under [%s]", line, p.at.Name())
		case name == hostabi.SettingModel, name == hostabi.SettingEffort:
			hint = fmt.Sprintf("add %s beside each runner key that names it", line)
		default:
			hint = p.howToName(line)
		}
		p.at.Missing(fmt.Sprintf("runner %s needs %s to be set for %s", p.Runner.Name, name, nameRoles(lacking)), hint)
	}
}

// checkToolless checks the roles of a runner whose agents can only answer.
func (p *providerEntry) checkToolless() {
	for _, role := range p.roles {
		cause := fmt.Sprintf("runner %s cannot call tools, so role %s cannot ", p.Runner.Name, role.ID)
		if len(role.reports) > 0 {
			role.at.Missing(cause+"direct "+nameRoles(role.reports), "give it another runner, or have its reports report to a role that has one")
		}
		hint := fmt.Sprintf("give it another runner, or set tools = [] under [%s]", role.at.Name())
		if len(role.MCP) > 0 {
			role.at.Missing(cause+"use MCP servers", hint)
		} else if len(role.Sets) > 0 {
			role.at.Missing(cause+"use "+tomlfile.List(role.Sets), hint)
		}
	}
}
