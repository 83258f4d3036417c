package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

// has reports whether the role's runner gets a setting. A script stands in for a
// server.
func (r *Role) has(s hostabi.Setting) bool {
	p := r.Provider
	switch s {
	case hostabi.SettingModel:
		return r.Model != ""
	case hostabi.SettingEffort:
		return r.Effort != ""
	case hostabi.SettingBaseURL:
		return p.BaseURL != "" || p.Script != ""
	case hostabi.SettingAPIKeyEnv:
		return p.NamesKey()
	case hostabi.SettingCommand:
		return len(p.Command) > 0
	case hostabi.SettingMaxOutput:
		return p.MaxOutput > 0
	case hostabi.SettingContextWindow:
		return p.ContextWindow > 0
	}
	return false
}

// unmetNeeds returns the role's settings that lack what must go with them.
func (r *Role) unmetNeeds() []hostabi.Setting {
	runner := r.Provider.Runner
	return slices.DeleteFunc(slices.Clone(runner.Settings), func(s hostabi.Setting) bool {
		needs := runner.Needs[s]
		return !r.has(s) || len(needs) == 0 || slices.ContainsFunc(needs, r.has)
	})
}

// checkNeeds reports each setting that cannot work without another.
func (p *providerEntry) checkNeeds() {
	given := func(s hostabi.Setting) bool { return slices.Contains(p.given, s) }
	for _, name := range p.Runner.Settings {
		needs := p.Runner.Needs[name]
		lacking := p.rolesThat(func(r *roleEntry) bool { return slices.Contains(r.unmetNeeds(), name) })
		// One that is given and still lacking is wrong, and was reported as that.
		if len(lacking) == 0 || slices.ContainsFunc(needs, given) {
			continue
		}
		at, hint := p.at, p.howToName(anyOf(needs))
		if p.at.IsTable() {
			at, hint = p.at.Peek(string(name)), fmt.Sprintf("set %s under [%s]", anyOf(needs), p.at.Name())
		}
		at.Missing(fmt.Sprintf("runner %s needs %s to go with %s, for %s", p.Runner.Name, anyOf(needs), name, nameRoles(lacking)),
			fmt.Sprintf("%s, or remove %s", hint, name))
	}
}

func anyOf(settings []hostabi.Setting) string {
	names := make([]string, len(settings))
	for i, s := range settings {
		names[i] = string(s)
	}
	return strings.Join(names, " or ")
}
