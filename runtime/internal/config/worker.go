package config

import (
	"fmt"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// IsLabel reports whether workers can have a label.
func IsLabel(label string) bool { return validName.MatchString(label) }

func readLabel(v *tomlfile.Value) string {
	label := v.Word("")
	if v.OK() && !IsLabel(label) {
		v.Fail(fmt.Sprintf("%s: %q cannot be a label", v.Name(), label), `use letters, digits, - and _, as in worker = "big"`)
	}
	return label
}

// settleWorkers checks the roles that run on workers, and marks the providers that no
// other role has.
func (l *loader) settleWorkers(workspace, server *tomlfile.Value) {
	onHost := map[*Provider]bool{}
	for _, r := range l.ranked {
		v := r.at.Peek("worker")
		for seat := r.Role; seat != nil && seat.Provider != nil; seat = seat.Fallback {
			p := seat.Provider
			onHost[p] = onHost[p] || r.Worker == ""
			if p.Remote = !onHost[p]; v.OK() && p.boundToHost() != "" {
				v.Fail(fmt.Sprintf("role %s cannot run on a worker with provider %s: its runner, %s, %s", r.ID, p.Name, p.Runner.Name, p.boundToHost()),
					"use another runner, or let the program sign in on the worker itself")
			}
		}
		switch mode := workspace.Peek("mode"); {
		case !v.OK():
		case l.org.Workspace.Mode != Worktree && (!mode.IsSet() || mode.OK()):
			v.Fail(fmt.Sprintf("role %s runs on a worker, so its work has to travel as git commits", r.ID), `set mode = "worktree" under [workspace]`)
		case !server.IsSet():
			v.Fail(fmt.Sprintf("role %s runs on a worker, and the file names no server to reach one through", r.ID), `add a table [cluster] with nats = "nats://127.0.0.1:4222"`)
		}
	}
}

// boundToHost says why a provider's program cannot run on a worker, or is empty.
func (p *Provider) boundToHost() string {
	switch r := p.Runner; {
	case p.Gated():
	case r.Kind == hostabi.KindAPI && (len(r.Grants.Programs) == 0 || r.Key == nil || len(r.Key.Variables) == 0): // it can give its key to no program
	case p.Script != "":
		return "cannot reach the scripted model through the gateway"
	case p.NamesKey(), r.Key != nil && r.Login == nil && (p.BaseURL == "" || p.BaseURL == r.BaseURL):
		return "cannot use the gateway, so its key would have to leave the host"
	}
	return ""
}

// UsesWorkers reports whether any role runs on one.
func (o *Org) UsesWorkers() bool {
	return slices.ContainsFunc(o.Roles, func(r *Role) bool { return r.Worker != "" })
}
