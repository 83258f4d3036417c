package config

import (
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
)

// inertKeys has a warning for each key that something may overrule. One that is inherited
// is worth keeping if it serves any of its heirs.
type inertKeys struct {
	order  []Problem
	serves map[Problem]bool
}

func (k *inertKeys) note(warning Problem, serves bool) {
	if _, seen := k.serves[warning]; !seen {
		k.order = append(k.order, warning)
	}
	k.serves[warning] = k.serves[warning] || serves
}

// warnOfInertKeys finds the policy keys that another key, or the runner, leaves without effect.
func (l *loader) warnOfInertKeys() {
	keys := inertKeys{serves: map[Problem]bool{}}
	keys.notePaths(l.org.Sandbox)
	for _, s := range l.org.MCPServers {
		keys.notePaths(s.Sandbox)
	}
	needsTrust := slices.ContainsFunc(l.org.AllProviders(), obeysRepositories) // a role can be moved to any
	for _, role := range l.ranked {
		keys.notePaths(role.policy.sandbox)
		keys.noteShellAllow(role.policy)
		keys.noteTrust(role.policy, needsTrust)
	}
	for _, warning := range keys.order {
		if !keys.serves[warning] {
			l.warnings.Add(warning)
		}
	}
}

func (k *inertKeys) notePaths(s Sandbox) {
	note := func(key string, at Place, paths []string) {
		if len(paths) > 0 {
			k.note(Problem{Place: at, Cause: key + ` grants nothing while sandbox is "off": every path is open`, Hint: "remove one of the two"}, s.Mode != sandbox.Off)
		}
	}
	note("sandbox_read", s.At.Read, s.Read)
	note("sandbox_write", s.At.Write, s.Write)
}

func (k *inertKeys) noteShellAllow(p policySettings) {
	if len(p.shellAllow.value) == 0 {
		return
	}
	list, restricts, chosen := p.shellAllow.from, p.shell.value != policy.Allow, p.shell.from != nil
	k.note(Problem{
		Place: list.Place(), Cause: list.Name() + ` restricts nothing where shell is "allow"`,
		Hint: `set shell to "ask" or "deny", or remove it`,
	}, restricts || !chosen)
	if !restricts && !chosen { // a surprise, for which one role is enough
		k.note(Problem{
			Place: list.Place(), Cause: list.Name() + ` restricts nothing, because inside the sandbox shell defaults to "allow"`,
			Hint: `add shell = "ask" or shell = "deny" beside it`,
		}, false)
	}
}

func (k *inertKeys) noteTrust(p policySettings, needed bool) {
	if key := p.trust.from; p.trust.value {
		k.note(Problem{
			Place: key.Place(), Cause: key.Name() + " does nothing: it is for runners that would obey a repository's own settings, and the org has none",
			Hint: "remove it",
		}, needed)
	}
}

func obeysRepositories(p *Provider) bool {
	return len(p.Runner.Obeys) > 0 || p.Runner.Login != nil && len(p.Runner.Login.Obeys) > 0
}
