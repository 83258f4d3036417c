package team

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

// Spec returns what the core needs to know of an org file.
func Spec(file *config.Org) org.Spec {
	spec := org.Spec{Name: file.Name, Limits: org.Limits{
		MaxConcurrent: file.Limits.MaxConcurrent, MaxCalls: file.Limits.MaxCalls,
		MaxHops: file.Limits.MaxHops, Drain: file.Limits.Drain,
	}}
	for _, r := range file.Roles {
		spec.Roles = append(spec.Roles, org.RoleSpec{ID: r.ID, Manager: r.ReportsTo, Seat: seat(r.Provider, r.Model)})
	}
	return spec
}

func seat(p *config.Provider, model string) org.Seat {
	s := org.Seat{
		Provider: p.Name, Runner: p.Runner.Name, Model: model, Scripted: p.Script != "", MaxOutput: p.MaxOutput,
		Memory: org.MemoryNone, Steers: p.Runner.Has(hostabi.FeatureSteer), Toolless: !p.Runner.Has(hostabi.FeatureTools),
	}
	switch {
	case p.Runner.Kind == hostabi.KindAPI:
		s.Memory = org.MemoryHost
	case p.Runner.Has(hostabi.FeatureResume):
		s.Memory = org.MemoryProvider
	}
	if p.Price != nil {
		s.Price = &spend.Price{
			Input: p.Price.Input, Output: p.Price.Output, CacheRead: p.Price.CacheRead, CacheWrite: p.Price.CacheWrite,
		}
	}
	return s
}
