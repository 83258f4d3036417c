package config

import (
	"fmt"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// checkReach warns of policy keys that do less, or more, than their author expects.
func (l *loader) checkReach(providers []*providerEntry) {
	for _, p := range providers {
		l.checkWeb(p)
		l.checkDesk(p)
	}
	for _, role := range l.ranked {
		l.checkGitPatterns(role)
		l.checkInherited(role, providers)
	}
}

func (l *loader) checkWeb(p *providerEntry) {
	if barred := p.rolesThat(func(r *roleEntry) bool { return r.Has(Web) && len(r.Policy.Web) == 0 }); len(barred) > 0 {
		l.warn(barred[0].Place, fmt.Sprintf(`the tool set "web" gives %s nothing: policy.web allows no host`, nameRoles(barred)),
			`list hosts in policy.web, or "*" for all public ones`)
	}
	roles := p.rolesThat(func(r *roleEntry) bool { return len(r.Policy.Web) > 0 && !r.Has(Web) })
	if len(roles) > 0 && !p.Runner.Has(hostabi.FeatureWeb) {
		from := roles[0].policy.web.from
		l.warn(from.Place(), fmt.Sprintf("%s gives %s nothing: runner %s has no web tool that keeps to it", from.Name(), nameRoles(roles), p.Runner.Name),
			`add "web" to tools, or set it only on the roles that have a web tool`)
	}
}

func (l *loader) checkDesk(p *providerEntry) {
	users := slices.DeleteFunc(slices.Clone(l.ranked), func(r *roleEntry) bool { return !r.Has(Desk) })
	if len(users) > 0 && len(p.roles) > 0 && p.Runner.Kind == hostabi.KindCLI && !slices.Contains(p.Runner.Guards, hostabi.OpWrite) {
		l.warn(p.Place, fmt.Sprintf("the file desk cannot hold back %s: runner %s writes files without asking, also those claimed by %s",
			nameRoles(p.roles), p.Runner.Name, nameRoles(users)), "use another runner, or give them files of their own to work on")
	}
}

func (l *loader) checkGitPatterns(role *roleEntry) {
	if role.policy.git.from != nil {
		return // a role may narrow the org's patterns on purpose
	}
	for _, pattern := range role.Policy.ShellAllow {
		if policy.Pushes(pattern) {
			from := role.policy.shellAllow.from
			l.warn(from.Place(), fmt.Sprintf("the pattern %q in %s allows nothing while git is %q", pattern, from.Name(), role.Policy.Git),
				"set "+anyGit+" beside it, or remove it")
		}
	}
}

// checkInherited looks for a model's key among the variables that a role inherits.
func (l *loader) checkInherited(role *roleEntry, providers []*providerEntry) {
	from := role.policy.env.from
	for _, name := range role.Policy.Env {
		for _, p := range providers {
			key := p.Runner.Key
			switch {
			case key == nil || name != p.APIKeyEnv && name != key.Env && !slices.Contains(key.Variables, name):
			case p.Provider == role.Provider && p.Runner.Login != nil && !p.NamesKey() && p.BaseURL == "" && p.Script == "":
				refuseStrayKey(from, name, p)
			default:
				l.warn(from.Place(), fmt.Sprintf("%s hands agents %s, with which their commands could call a model outside the budget", from.Name(), name),
					"remove it, unless their work needs that key")
			}
		}
	}
}

func refuseStrayKey(from *tomlfile.Value, name string, p *providerEntry) {
	from.Report(fmt.Sprintf("%s would hand %s to runner %s, which would bill it in place of your login", from.Name(), name, p.Runner.Name),
		"remove it; to use that key, name it in a provider's api_key_env")
}
