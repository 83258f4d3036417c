package config

import (
	"fmt"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
)

// linkFallbacks runs once all providers are read, since one may name a later one.
func (l *loader) linkFallbacks() {
	for _, p := range l.providers.items {
		key := p.fallbackKey
		if !key.IsSet() {
			continue
		}
		name := key.Word("")
		if !l.providers.has(name) && l.runners.has(name) {
			key.Missing(fmt.Sprintf("%q is a runner, not a provider", name), fmt.Sprintf("add a table [providers.%s] with runner = %q", name, name))
			continue
		}
		switch other, _ := l.providers.resolve(key, name, ""); {
		case other == p:
			key.Fail(fmt.Sprintf("provider %s is its own fallback", p.Name), "name another provider, or remove fallback")
		case p.hasRunner() && !p.Runner.Has(hostabi.FeatureQuota):
			key.Fail(fmt.Sprintf("%s would do nothing: runner %s cannot tell that it is out of quota", key.Name(), p.Runner.Name), "remove it, or use another runner")
		case other != nil:
			p.fallback, p.Fallback = other, other.Provider
		}
	}
}

// seatFallbacks gives the roles of p their seats on its fallback, and returns them.
func (l *loader) seatFallbacks(p *providerEntry) []*Role {
	other := p.fallback
	// Two providers in use may stand in for each other.
	if next := other.fallback; next != nil && (next != p || len(other.roles) == 0) {
		l.warn(other.fallbackKey.Place(), fmt.Sprintf("roles that fall back from %s to %s do not go on to %s", p.Name, other.Name, next.Name),
			"a fallback's own fallback is not followed: they wait while both are out of quota")
	}
	var (
		seats   []*Role
		reasons []string
		misfits = map[string][]*roleEntry{}
	)
	for _, role := range p.roles {
		seat := role.on(other.Provider)
		why := l.org.misfit(role.Role, seat)
		if why == "" {
			why = other.lacking()
		}
		if why == "" {
			role.Fallback, seats = seat, append(seats, seat)
			continue
		}
		if misfits[why] == nil {
			reasons = append(reasons, why)
		}
		misfits[why] = append(misfits[why], role)
	}
	for _, why := range reasons {
		p.fallbackKey.Missing(fmt.Sprintf("%s cannot fall back to provider %s: its runner, %s, %s", nameRoles(misfits[why]), other.Name, other.Runner.Name, why),
			fmt.Sprintf("change [%s], or name another fallback", other.at.Name()))
	}
	return seats
}

// lacking says which setting the runner needs and a moved role would not get.
func (p *providerEntry) lacking() string {
	for _, name := range p.Runner.Requires {
		inherited := name == hostabi.SettingModel && p.Model != "" || name == hostabi.SettingEffort && p.Effort != ""
		if !inherited && !slices.Contains(p.given, name) {
			return fmt.Sprintf("needs %s to be set", name)
		}
	}
	return ""
}

// checkSeats settles the fallbacks, and checks the prices of every seat that a
// role may take.
func (l *loader) checkSeats() {
	seated := map[*providerEntry][]*Role{}
	for _, p := range l.used {
		for _, role := range p.roles {
			seated[p] = append(seated[p], role.Role)
		}
		if p.hasRunner() && p.fallback != nil && p.fallback.hasRunner() {
			seated[p.fallback] = append(seated[p.fallback], l.seatFallbacks(p)...)
		}
	}
	for _, p := range slices.Concat(l.used, l.standbys) {
		if p.hasRunner() {
			l.checkPrices(p, seated[p])
		}
	}
}
