package team

import (
	"cmp"
	"path/filepath"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/provider"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
	"github.com/agentrt/agentrt/runtime/internal/session"
)

// Configure returns the settings of the session of a role or sub-agent, apart from those that come
// from the run's state and store. It is quick. sizes are the bytes that process
// trees have been seen to take.
func (t *Team) Configure(revision, id string, seat org.Seat, sizes map[string]int64) session.Config {
	r := t.revision(revision)
	role, access, limits := r.role(id), r.access[seat.Provider], r.File.Limits
	// The goal is redacted before it is clipped, which could leave half a key.
	place, tree := r.place(id, seat, t.secrets.String(t.site.Goal)), t.tree(revision, role.ID)
	place.Unattended, place.Outputs = r.File.Unattended || t.site.Unattended, r.File.Workspace.Outputs
	place.Sandboxed = role.Sandbox.On() && access.Runner.Kind == hostabi.KindCLI
	link := r.links[access.Name]
	cfg := session.Config{
		Module: r.Modules[access.Runner.Name], Pool: r.File.File + "\x00" + access.Name, Runner: provider.Manifest(access.Provider),
		Open: hostabi.Open{
			Runner: access.Runner.Name, Role: id, Model: seat.Model, Effort: seat.Effort, BaseURL: access.Endpoint(),
			MaxOutput: seat.MaxOutput, ContextWindow: access.ContextWindow, Options: access.Options, Web: len(role.Policy.Web) > 0,
			Tools: prompt.Tools(place),
			Body:  t.secrets.Bytes(append(prompt.Instructions(place), t.recalled.instructions(role, seat, place.Leads())...)),
		},
		Key: access.Key, Transport: link, Secrets: &t.secrets, TracePrefix: t.tracePrefix(), Window: seat.Window, Sizing: sizing(access.Provider, seat.Model),
		Machine: t.machine(revision, id, role, tree), Order: r.order(id, seat, sizes),
		Tools: t.ownTools(r, role, seat, tree.Dir), ServeTools: t.served.Serve, Withheld: role.Withheld,
		Stall: cmp.Or(access.Stall, limits.Stall), ToolStall: limits.ToolStall, Explain: link.Explain,
		StallCoversTools: access.Stall > 0 && access.RunsPlainProgram(),
	}
	server := upstream(access.Provider)
	if model := r.models[access.Script]; model != nil {
		server = model.BaseURL(role.ID)
		cfg.Open.BaseURL, cfg.Key = server, rehearsal.Key
	}
	if access.Gated() {
		cfg.Gateway = &session.Gateway{
			Server: &t.gateway, Upstream: server, Secrets: link.Secrets(),
			Terms: func(model string) (*spend.Price, int) {
				return price(access.Provider, model), outputCap(access.Provider, model)
			},
		}
	}
	return cfg
}

// tracePrefix has the run's id, so that several runs can share a folder.
func (t *Team) tracePrefix() string {
	if t.site.Traces == "" {
		return ""
	}
	return filepath.Join(t.site.Traces, filepath.Base(string(t.site.Dir))+"-")
}

// place is what an agent is told of the org.
func (r *revision) place(id string, seat org.Seat, goal string) prompt.Seat {
	if org.Depth(id) > 0 {
		return r.childPlace(id, goal)
	}
	role := r.role(id)
	s := prompt.Seat{
		Org: r.File.Name, Goal: goal, Self: colleague(role), Reports: r.reports[role.ID],
		Instructions: role.Instructions, Toolless: seat.Toolless, Respawns: r.File.Limits.MaxRespawns > 0, Sets: role.Sets,
		Worktree: r.File.Workspace.Mode == config.Worktree, Check: r.File.Workspace.Check, Withheld: role.Withheld,
	}
	if manager := r.role(role.ReportsTo); manager != nil {
		s.Manager, s.Peers = new(colleague(manager)), r.reports[role.ReportsTo]
	}
	return s
}

func colleague(r *config.Role) prompt.Colleague { return prompt.Colleague{ID: r.ID, Title: r.Title} }
