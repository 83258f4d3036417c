package runtime

import (
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/network"
	"github.com/agentrt/agentrt/runtime/internal/notify"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/provider"
	"github.com/agentrt/agentrt/runtime/internal/toolclient"
)

// Warnings are about what is valid but may not do what its author expects.
func (o *Org) Warnings() []Problem {
	_, warnings := o.sandboxFlaws()
	return slices.Concat(publish(o.plan.File.Warnings), abridged(warnings, o.survey.warnings))
}

// Missing lists the keys, programs, sandbox and repository that the org needs and this
// machine lacks, and the settings in the workspace that a CLI would obey. [Org.Start]
// refuses to run with any.
func (o *Org) Missing() []Problem {
	missing, _ := o.sandboxFlaws()
	missing = append(missing, o.survey.missing...)
	if o.plan.File.Unattended {
		missing = append(missing, publish(o.plan.File.NeedsPerson)...)
	}
	for _, p := range o.plan.File.Providers {
		missing = append(missing, publish(provider.Resolve(p).Problems)...)
	}
	for _, server := range o.plan.File.MCPServers {
		missing = append(missing, publish(toolclient.Missing(server))...)
	}
	return abridged(missing, o.proxyProblems(), publish(notify.Missing(o.plan.File.Notify)), publish(o.plan.File.Cluster.Missing()), publish(o.distrusted()))
}

// distrusted reports the runners that would obey settings in the workspace.
func (o *Org) distrusted() []config.Problem {
	var problems []config.Problem
	for _, role := range o.plan.File.Roles {
		for seat := role; seat != nil; seat = seat.Fallback {
			runner := provider.Manifest(seat.Provider)
			if len(runner.Obeys) == 0 {
				continue
			}
			problem := config.Problem{Place: seat.Provider.Place}
			problem.Cause, problem.Hint = provider.Distrust(runner, policy.New(role.Policy, o.plan.File.Workspace.Path))
			if problem.Cause != "" {
				problems = append(problems, problem)
			}
		}
	}
	return problems
}

// proxyProblems quotes no value, since a proxy's address may hold a password.
func (o *Org) proxyProblems() []Problem {
	var problems []Problem
	for _, name := range network.UnreadableProxies() {
		problems = append(problems, Problem{
			File: o.file, Cause: name + " is set, and is not the address of a proxy",
			Hint: "write it as http://host:port, with any sign in a password escaped as in a URL; or unset it",
		})
	}
	return problems
}
