package runtime

import (
	"cmp"
	"maps"
	"net/url"
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/provider"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
)

// A Program is one that an org file has agentrt run without asking.
type Program struct {
	// For is the part of the file that names it, such as "provider fast".
	For string `json:"for"`
	// Either Command is the executable with the arguments that the file gives it, or
	// Shell is a command line.
	Command []string `json:"command,omitempty"`
	Shell   string   `json:"shell,omitempty"`
	// SandboxOff says that the file turns its sandbox off, or that it is a key command
	// which runs outside. A provider's program has that of each role instead.
	SandboxOff bool `json:"sandbox_off,omitempty"`
}

// A KeyUse is one place to which an org file sends the value of a variable.
type KeyUse struct {
	For string `json:"for"`
	// Variable is "api_key_command" for the key that a provider's command prints.
	Variable string `json:"variable"`
	// Origin is the server that gets it, such as "https://api.example.com". Without
	// one it is handed to Program, or else to every command of a role or check.
	Origin  string `json:"origin,omitempty"`
	Program string `json:"program,omitempty"`
}

// Programs lists all that running the org could start, apart from the commands of
// its agents. That includes providers to which a role could be moved.
func (o *Org) Programs() []Program {
	file, programs := o.plan.File, []Program{}
	for _, p := range file.AllProviders() {
		if first := (provider.Access{Provider: p}).Program(); len(first) > 0 && first[0] != "" {
			programs = append(programs, Program{For: "provider " + p.Name, Command: first})
		}
		for _, further := range p.Runner.Grants.Programs[min(1, len(p.Runner.Grants.Programs)):] {
			programs = append(programs, Program{For: "provider " + p.Name, Command: []string{further.Name}})
		}
		if len(p.KeyCommand) > 0 {
			programs = append(programs, Program{For: keyOf(p), Command: p.KeyCommand, SandboxOff: !provider.KeyCommandConfined(file, p)})
		}
	}
	for _, server := range file.MCPServers {
		if len(server.Command) > 0 {
			programs = append(programs, Program{For: "MCP server " + server.Name, Command: server.Command, SandboxOff: server.Sandbox.Mode == sandbox.Off})
		}
	}
	lines := []Program{{For: "workspace.setup", Shell: file.Workspace.Setup}, {For: "workspace.check", Shell: file.Workspace.Check}}
	for _, line := range file.Prechecks {
		lines = append(lines, Program{For: "precheck", Shell: line})
	}
	for _, line := range lines {
		if line.SandboxOff = file.Sandbox.Mode == sandbox.Off; line.Shell != "" {
			programs = append(programs, line)
		}
	}
	return programs
}

// KeyUses lists where running the org could send the values of variables.
func (o *Org) KeyUses() []KeyUse {
	uses := []KeyUse{}
	add := func(to KeyUse, variables ...string) {
		for _, to.Variable = range variables {
			if !slices.Contains(uses, to) {
				uses = append(uses, to)
			}
		}
	}
	for _, p := range o.plan.File.AllProviders() {
		a := provider.Resolve(p)
		server := recipient("provider "+p.Name, cmp.Or(a.Endpoint(), p.Runner.GatewayURL), a.Program())
		if a.KeyEnv != "" {
			add(server, a.KeyEnv)
		}
		if len(p.KeyCommand) > 0 {
			add(server, "api_key_command")
			add(recipient(keyOf(p), "", p.KeyCommand), p.EnvFrom...)
		}
		add(server, slices.Sorted(maps.Values(p.HeadersEnv))...)
		if len(a.Program()) > 0 {
			add(recipient("provider "+p.Name, "", a.Program()), p.EnvFrom...)
		}
	}
	for _, server := range o.plan.File.MCPServers {
		add(recipient("MCP server "+server.Name, server.URL, server.Command), slices.Concat(server.EnvFrom, slices.Sorted(maps.Values(server.HeadersEnv)))...)
	}
	for _, role := range o.plan.File.Roles {
		add(KeyUse{For: "role " + role.ID}, role.Policy.Env...)
	}
	if o.plan.File.Workspace.Check != "" {
		add(KeyUse{For: "workspace.check"}, o.plan.File.Env...)
	}
	if len(o.plan.File.Prechecks) > 0 {
		add(KeyUse{For: "precheck"}, o.plan.File.Env...)
	}
	return uses
}

func keyOf(p *config.Provider) string { return "the key of provider " + p.Name }

// recipient is the server at an address, or without one the program.
func recipient(purpose, address string, command []string) KeyUse {
	use := KeyUse{For: purpose}
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		use.Origin = u.Scheme + "://" + u.Host
	} else if len(command) > 0 {
		use.Program = command[0]
	}
	return use
}

// Environment returns, as NAME=value, the part of this process's environment that the
// org uses: its keys, and all that its children inherit. It holds secrets.
func (o *Org) Environment() []string {
	names := slices.Clone(o.plan.File.Variables)
	for _, p := range o.plan.File.AllProviders() {
		names = append(append(names, provider.Resolve(p).KeyEnv), p.Runner.Grants.Inherit...)
	}
	return proc.Environ(names...)
}
