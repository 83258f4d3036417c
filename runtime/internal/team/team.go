// Package team equips an org's roles for one run. It turns the org file into
// the settings of each session, and holds the servers that sessions share.
package team

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/provider"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
	"github.com/agentrt/agentrt/runtime/internal/session"
	"github.com/agentrt/agentrt/runtime/internal/toolclient"
	"github.com/agentrt/agentrt/runtime/internal/tools"
	"github.com/agentrt/agentrt/runtime/internal/toolserver"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// A Plan is an org file with all that it refers to.
type Plan struct {
	File *config.Org
	// Modules has each runner's plugin, and Scripts each script file's rules.
	Modules map[string]*wasm.Module
	Scripts map[string]*rehearsal.Script
}

// A Site is the run that a team works on.
type Site struct {
	Goal, Workspace string
	Dir             home.Run
}

// A Team must be closed after its last session.
type Team struct {
	plan Plan
	site Site

	roles   map[string]*config.Role
	reports map[string][]prompt.Colleague
	access  map[string]provider.Access
	// models has the scripted model of each script file.
	models map[string]*rehearsal.Server
	// outside has the MCP servers whose tools roles get, and served gives roles'
	// tools to their CLIs.
	outside map[string]*toolclient.Client
	served  toolserver.Server
}

// Assemble starts what the org's sessions will share.
func Assemble(plan Plan, site Site) (*Team, error) {
	t := &Team{
		plan: plan, site: site, roles: map[string]*config.Role{}, reports: map[string][]prompt.Colleague{},
		access: map[string]provider.Access{}, models: map[string]*rehearsal.Server{}, outside: map[string]*toolclient.Client{},
	}
	for _, r := range plan.File.Roles {
		t.roles[strings.ToLower(r.ID)] = r
		t.reports[r.ReportsTo] = append(t.reports[r.ReportsTo], colleague(r))
	}
	for _, p := range plan.File.Providers {
		t.access[p.Name] = provider.Resolve(p)
	}
	for _, server := range plan.File.MCPServers {
		t.outside[server.Name] = toolclient.New(server, toolclient.Options{
			Dir: filepath.Dir(plan.File.File), Wait: min(toolclient.MaxWait, plan.File.Limits.ToolStall),
		})
	}
	for file, script := range plan.Scripts {
		model, err := rehearsal.Start(script)
		if err != nil {
			return nil, errors.Join(err, t.Close())
		}
		t.models[file] = model
	}
	return t, nil
}

// Close stops what Assemble and the sessions started.
func (t *Team) Close() error {
	for _, client := range t.outside {
		client.Close()
	}
	errs := []error{t.served.Close()}
	for _, model := range t.models {
		errs = append(errs, model.Close())
	}
	return errors.Join(errs...)
}

// Configure returns the settings of a role's next session.
func (t *Team) Configure(open org.OpenSession) session.Config {
	role, access := t.roles[strings.ToLower(open.Role)], t.access[open.Seat.Provider]
	seat, limits := t.seat(role, open.Seat), t.plan.File.Limits
	cfg := session.Config{
		Module: t.plan.Modules[access.Runner.Name], Pool: t.plan.File.File + "\x00" + access.Name, Runner: access.Runner,
		Open: hostabi.Open{
			Runner: access.Runner.Name, Role: role.ID, Model: open.Seat.Model, Effort: role.Effort, BaseURL: access.Endpoint(),
			MaxOutput: access.MaxOutput, ContextWindow: access.ContextWindow, Options: access.Options,
			Tools: prompt.Tools(seat), Workspace: t.site.Workspace, Private: t.site.Dir.Private(role.ID),
			Resume: open.Conversation.Resume, Body: prompt.Instructions(seat),
		},
		Key: access.Key, Command: access.Command, Lock: t.site.Dir.Lock(role.ID),
		Policy: policy.New(role.Policy, t.site.Workspace),
		Stall:  limits.Stall, ToolStall: limits.ToolStall, Explain: access.Explain, ServeTools: t.served.Serve,
	}
	if model := t.models[access.Script]; model != nil {
		cfg.Open.BaseURL, cfg.Key = model.BaseURL(role.ID), rehearsal.Key
	}
	cfg.Tools = func(ctx context.Context, notice func(string)) []tools.Tool {
		var own []tools.Tool
		if access.Runner.Kind == hostabi.KindAPI && !open.Seat.Toolless {
			own = tools.Workspace(tools.Options{
				Dir: t.site.Workspace, Policy: cfg.Policy, Env: proc.Environ(), ShellTimeout: limits.ToolStall, Lock: cfg.Lock,
			})
		}
		for _, server := range role.MCP {
			outside, err := t.outside[server.Name].Tools(ctx)
			if err != nil && ctx.Err() == nil {
				notice("it goes without some tools, because " + err.Error())
			}
			own = append(own, outside...)
		}
		return own
	}
	return cfg
}

func (t *Team) seat(role *config.Role, seat org.Seat) prompt.Seat {
	s := prompt.Seat{
		Org: t.plan.File.Name, Goal: t.site.Goal, Self: colleague(role), Reports: t.reports[role.ID],
		Instructions: role.Instructions, Toolless: seat.Toolless,
	}
	if manager := t.roles[strings.ToLower(role.ReportsTo)]; manager != nil {
		s.Manager, s.Peers = new(colleague(manager)), t.reports[role.ReportsTo]
	}
	return s
}

func colleague(r *config.Role) prompt.Colleague { return prompt.Colleague{ID: r.ID, Title: r.Title} }
