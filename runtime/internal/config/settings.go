package config

import (
	"cmp"
	"fmt"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// inheritable are the keys that the org sets for all roles, and a role for itself.
type inheritable struct {
	provider, runner, model, effort, tools, withheld, policy, fence, acceptFrom *tomlfile.Value
}

func askInheritable(t *tomlfile.Value) inheritable {
	return inheritable{
		t.Get("provider"), t.Get("runner"), t.Get("model"), t.Get("effort"), t.Get("tools"), t.Get("tools_deny"),
		t.Get("policy"), t.Get("fence"), t.Get("accept_from"),
	}
}

// A setting is a value and the key that gave it. from is nil for a default.
type setting[T any] struct {
	value T
	from  *tomlfile.Value
}

// override replaces the setting if the file has the key v.
func (s *setting[T]) override(v *tomlfile.Value, read func(*tomlfile.Value) T) {
	if v.IsSet() {
		*s = setting[T]{read(v), v}
	}
}

// settings are what the inheritable keys come to, for the org or for one role.
type settings struct {
	// provider has no value where its key is wrong.
	provider   setting[*providerEntry]
	tools      setting[toolList]
	withheld   setting[[]string]
	policy     policySettings
	fence      fenceSettings
	acceptFrom setting[[]string]
	tuning
}

// Efforts are the levels of reasoning.
var Efforts = []string{"low", "medium", "high"}

// tuning is set by the org, a provider or a role.
type tuning struct {
	model, effort setting[string]
}

func defaultSettings() settings { return settings{policy: defaultPolicy()} }

// readSettings lays keys over inherited settings. Tuning is not inherited here,
// because a provider's comes between a role's and the org's.
func (l *loader) readSettings(keys inheritable, s settings) settings {
	s.provider.override(keys.provider, l.namedProvider)
	s.provider.override(keys.runner, l.bareProvider)
	if exclusive(keys.provider, keys.runner, "keep one of them: a provider already names its runner") {
		s.provider.value = nil
	}
	s.tools.override(keys.tools, l.readTools)
	s.withheld.override(keys.withheld, l.readWithheld)
	s.policy = readPolicy(keys.policy, s.policy)
	s.policy.servers = s.tools.value.servers
	s.fence = l.readFence(keys.fence, s.fence)
	s.acceptFrom.override(keys.acceptFrom, readSenders)
	s.tuning = readTuning(keys.model, keys.effort)
	return s
}

func readTuning(model, effort *tomlfile.Value) (t tuning) {
	t.model.override(model, func(v *tomlfile.Value) string { return v.Word("") })
	t.effort.override(effort, func(v *tomlfile.Value) string { return v.OneOf("", Efforts...) })
	return t
}

// or fills what t does not set from fallback.
func (t tuning) or(fallback tuning) tuning {
	return tuning{cmp.Or(t.model, fallback.model), cmp.Or(t.effort, fallback.effort)}
}

func (l *loader) namedProvider(v *tomlfile.Value) *providerEntry {
	name := v.Word("")
	if !l.providers.has(name) && l.runners.has(name) {
		v.Missing(fmt.Sprintf("%q is a runner, not a provider", name), fmt.Sprintf("write runner = %q, or define [providers.%s]", name, name))
		return nil
	}
	p, _ := l.providers.resolve(v, name, fmt.Sprintf("define [providers.%s]", name))
	return p
}

// bareProvider returns the provider that stands for a runner with its defaults.
func (l *loader) bareProvider(v *tomlfile.Value) *providerEntry {
	if name := v.Word(""); l.providers.has(name) {
		cause, hint := fmt.Sprintf("%q is a provider, not a runner", name), fmt.Sprintf("write provider = %q", name)
		if l.runners.has(name) {
			cause, hint = fmt.Sprintf("runner = %q would ignore the provider of the same name", name), hint+", or rename the provider"
		}
		v.Fail(cause, hint)
		return nil
	}
	runner, ok := l.readRunner(v)
	if !ok {
		return nil
	}
	if l.bare[runner.Name] == nil {
		l.bare[runner.Name] = &providerEntry{Provider: &Provider{Name: runner.Name, Runner: runner, Place: v.Place()}, at: v}
	}
	return l.bare[runner.Name]
}
