package config

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/amount"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A providerEntry is a Provider with what only loading needs.
type providerEntry struct {
	*Provider
	// at is the provider's table, or the first runner key that stands for it.
	at *tomlfile.Value
	tuning
	// given are the settings that its table has, or that its script stands in for.
	given []hostabi.Setting
	roles []*roleEntry
	// fallbackKey is nil for a bare runner.
	fallbackKey *tomlfile.Value
	fallback    *providerEntry
}

// hasRunner is false where the runner key is wrong, which leaves nothing to
// check the other keys against.
func (p *providerEntry) hasRunner() bool { return p.Runner.Name != "" }

func (p *providerEntry) honours(s hostabi.Setting) bool { return slices.Contains(p.Runner.Settings, s) }

// RunsPlainProgram reports whether a turn is one run of a program of the operator's own, which
// has no tools. The host sees it as one tool call, and never as a wait for a model.
func (p *Provider) RunsPlainProgram() bool {
	return !p.Runner.Has(hostabi.FeatureTools) && slices.Contains(p.Runner.Requires, hostabi.SettingCommand)
}

func (l *loader) readRunner(v *tomlfile.Value) (hostabi.Runner, bool) {
	name := v.Word("")
	runner, ok := l.runners.get(name)
	if !ok && v.OK() {
		v.Fail(fmt.Sprintf("unknown runner %q", name), v.Suggest(name, l.runners.names))
	}
	return runner, ok
}

func (l *loader) readProvider(t *tomlfile.Value) *providerEntry {
	p := &providerEntry{Provider: &Provider{Name: t.Key(), Place: t.Place()}, at: t}
	runner := t.Get("runner")
	if t.IsSet() && !runner.IsSet() {
		runner.Missing(fmt.Sprintf("provider %s has no runner", p.Name), l.runnerHint(t.Name()))
	}
	p.Runner, _ = l.readRunner(runner)
	refuseWrittenKey(t)

	baseURL, keyEnv, maxOutput := p.ask(hostabi.SettingBaseURL), p.ask(hostabi.SettingAPIKeyEnv), p.ask(hostabi.SettingMaxOutput)
	p.BaseURL = readBaseURL(baseURL)
	p.APIKeyEnv = readVariableName(keyEnv)
	p.tuning = readTuning(p.ask(hostabi.SettingModel), p.ask(hostabi.SettingEffort))
	p.Command = readCommand(p.ask(hostabi.SettingCommand))
	p.ContextWindow = amount.TokenCount(p.ask(hostabi.SettingContextWindow), 1)
	p.MaxOutput = amount.TokenCount(maxOutput, 1)
	p.MaxConcurrent = t.Get("max_concurrent").Int(0, 1)
	if stall := t.Get("stall"); stall.IsSet() {
		p.Stall = positiveDuration(stall, time.Minute)
	}
	p.Price = readPrice(t.Get("price"))
	p.fallbackKey = t.Get("fallback")
	p.Options = p.readOptions(t.Get("options"))

	if p.ContextWindow > 0 && p.MaxOutput >= p.ContextWindow {
		maxOutput.Fail(maxOutput.Name()+" leaves no room for a prompt", fmt.Sprintf("use less than context_window, which is %d", p.ContextWindow))
	}
	if script := t.Get("script"); script.IsSet() {
		p.readScript(script)
		exclusive(script, baseURL, "keep one of them: the scripted model is a server of its own")
		exclusive(script, keyEnv, "keep one of them: the scripted model needs no key")
	}
	l.readConnection(p)
	return p
}

func (l *loader) runnerHint(table string) string {
	where := "at the top of the file"
	if table != "" {
		where = "under [" + table + "]"
	}
	return fmt.Sprintf(`add runner = "…" %s, with one of: %s`, where, tomlfile.List(l.runners.names))
}

// ask returns a key of the provider's table that only some runners honour.
func (p *providerEntry) ask(s hostabi.Setting) *tomlfile.Value {
	v := p.at.Get(string(s))
	if v.IsSet() {
		p.given = append(p.given, s)
		p.refuseUnlessHonoured(s, v)
	}
	return v
}

func (p *providerEntry) refuseUnlessHonoured(s hostabi.Setting, v *tomlfile.Value) {
	if p.hasRunner() && !p.honours(s) {
		v.Fail(fmt.Sprintf("runner %s has no %s setting", p.Runner.Name, s), "remove "+v.Name()+", or use another runner")
	}
}

func (p *providerEntry) readScript(v *tomlfile.Value) {
	if p.hasRunner() && !p.honours(hostabi.SettingBaseURL) {
		v.Fail(fmt.Sprintf("runner %s cannot be pointed at the scripted model", p.Runner.Name), "remove "+v.Name()+", or use a runner that takes a base_url")
	}
	p.Script = existingPath(v, aFile)
	p.given = append(p.given, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv, hostabi.SettingModel)
}

func (p *providerEntry) rolesThat(holds func(*roleEntry) bool) []*roleEntry {
	return slices.DeleteFunc(slices.Clone(p.roles), func(r *roleEntry) bool { return !holds(r) })
}

// howToName is the hint for a bare runner that needs a line which only a provider's table can hold.
func (p *providerEntry) howToName(line string) string {
	return fmt.Sprintf(`write provider = "mine" here, and add a table [providers.mine] with runner = %q and %s`, p.Runner.Name, line)
}
