package runtime

import (
	"cmp"
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/provider"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
)

// A Sandbox is how a role's processes are confined on this machine.
type Sandbox struct {
	// Kind is "Landlock" or "Seatbelt", or empty if nothing confines them.
	Kind string `json:"kind"`
	// Read and Write are what the org file adds to the usual paths.
	Read  []string `json:"read,omitempty"`
	Write []string `json:"write,omitempty"`
	// ReadOnly says that the workspace cannot be changed.
	ReadOnly bool `json:"read_only,omitempty"`
	// Shell is "allow", "ask" or "deny", whose default depends on the rest.
	Shell string `json:"shell"`
}

func publishSandbox(r *config.Role) Sandbox {
	s := Sandbox{Shell: string(r.Policy.Shell)}
	if r.Sandbox.On() {
		s.Kind, s.Read, s.Write, s.ReadOnly = proc.SystemWall().Kind, r.Sandbox.Read, r.Sandbox.Write, len(r.Policy.Write) == 0
	}
	return s
}

// A SandboxCheck is what this machine has to confine processes with.
type SandboxCheck struct {
	// Kind is as for a [Sandbox]. If it is empty, Missing says why.
	Kind    string `json:"kind"`
	Missing string `json:"missing,omitempty"`
	// Gaps are what it would stop on a newer system.
	Gaps []string `json:"gaps,omitempty"`
	// Problems would stop a run.
	Problems []Problem `json:"problems"`
}

func checkSandbox(problems []Problem) SandboxCheck {
	wall := proc.SystemWall()
	return SandboxCheck{wall.Kind, wall.Missing, wall.Gaps, append([]Problem{}, problems...)}
}

func (o *Org) sandboxes(dir home.Run) *sandbox.Site {
	return &sandbox.Site{
		State: append([]string{o.host.home, o.host.cache}, o.plan.File.Cluster.SecretFiles()...), Authorities: home.Authorities(o.host.home), Workspace: o.plan.File.Workspace.Path, ID: string(dir),
	}
}

// examBoxes gives each provider the sandbox of one of its roles, so that a checkup
// finds what a run would. An agent may also have edited a program in the workspace.
func examBoxes(file *config.Org, site *sandbox.Site) map[*config.Provider]*sandbox.Box {
	boxes := map[*config.Provider]*sandbox.Box{}
	for _, role := range slices.Backward(file.Roles) {
		for ; role != nil; role = role.Fallback {
			p := role.Provider
			needs := sandbox.Needs{
				Name: role.ID, Settings: role.Sandbox.Settings, Table: role.Sandbox.Table,
				Dir: file.Workspace.Path, ReadOnly: true, Env: append(proc.Environ(p.Runner.Grants.Inherit...), p.Environ()...),
			}
			boxes[p] = site.Box(needs.ForRunner(p.Runner, p.Command, provider.OnLogin(p)))
		}
	}
	return boxes
}

// sandboxFlaws returns why the org cannot be confined here as its file asks: what
// stops a run, and what does not.
func (o *Org) sandboxFlaws() (fatal, warnings []Problem) {
	file, site, wall := o.plan.File, o.sandboxes(""), proc.SystemWall()
	seen := map[Problem]bool{}
	add := func(at config.Place, flaw *sandbox.Flaw) {
		if flaw == nil {
			return
		}
		list := &warnings
		if flaw.Fatal {
			list = &fatal
		}
		at.File = cmp.Or(at.File, o.file)
		if p := publish(config.Problems{{Place: at, Cause: flaw.Cause, Hint: flaw.Hint}})[0]; !seen[p] {
			*list, seen[p] = append(*list, p), true
		}
	}
	var all []config.Sandbox
	for _, role := range file.Roles {
		all = append(all, role.Sandbox)
	}
	if file.Workspace.Checked() || file.Workspace.Setup != "" || len(file.Prechecks) > 0 {
		all = append(all, file.Sandbox)
	}
	for _, server := range file.MCPServers {
		all = append(all, server.Sandbox)
	}
	for _, s := range all {
		if wall.Kind == "" || !s.On() {
			add(s.At.Mode, s.CheckSystem())
			continue
		}
		if file.Workspace.Mode == config.Shared {
			add(config.Place{}, site.CheckWorkspace())
		}
		for _, path := range s.Read {
			add(s.At.Read, site.CheckGrant(path, false))
		}
		for _, path := range s.Write {
			add(s.At.Write, site.CheckGrant(path, true))
		}
	}
	return fatal, warnings
}

// trust returns the variables that give network.ca_file to a process outside a run.
func (o *Org) trust() ([]string, error) {
	return o.plan.File.Network.Environ(home.Authorities(o.host.home))
}
