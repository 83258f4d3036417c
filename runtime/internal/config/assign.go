package config

import (
	"fmt"
	"slices"
)

// assignProviders gives each role its provider, and finds the providers in use.
func (l *loader) assignProviders() {
	var without []*roleEntry
	for _, role := range l.ranked {
		if role.provider.from == nil {
			without = append(without, role)
		}
		p := role.provider.value
		if p == nil {
			continue
		}
		if len(p.roles) == 0 {
			l.used, l.org.Providers = append(l.used, p), append(l.org.Providers, p.Provider)
		}
		role.Provider, p.roles = p.Provider, append(p.roles, role)
	}
	if len(without) > 0 {
		hint := l.runnerHint("")
		if names := l.providers.names; len(names) > 0 {
			hint = fmt.Sprintf("add provider = %q at the top of the file, or under each role", names[0])
		}
		without[0].at.Peek("runner").Missing("no runner or provider is set for "+nameRoles(without), hint)
	}
	for _, p := range l.used {
		if other := p.fallback; other != nil && len(other.roles) == 0 && !slices.Contains(l.standbys, other) {
			l.standbys, l.org.Providers = append(l.standbys, other), append(l.org.Providers, other.Provider)
		}
	}
	for _, p := range l.providers.items {
		if len(p.roles) > 0 || slices.Contains(l.standbys, p) {
			continue
		}
		if l.org.Spare = append(l.org.Spare, p.Provider); l.org.Limits.MaxRespawns == 0 {
			l.warn(p.Place, "no role uses provider "+p.Name, fmt.Sprintf("set provider = %q on a role or at the top of the file, or remove it", p.Name))
		}
	}
}
