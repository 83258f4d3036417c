package config

import (
	"fmt"

	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/realpath"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A Sandbox is what the sandbox keys come to, for the org, a role or an MCP server.
type Sandbox struct {
	sandbox.Settings
	// Table is where a further path would be added, such as "[policy]".
	Table string
	// At has no line for a key that is left to its default.
	At SandboxPlaces
}

// SandboxPlaces are where the keys are, for messages that depend on the machine.
type SandboxPlaces struct{ Mode, Read, Write Place }

// confines is a variable so that tests of messages read the same on any machine.
var confines = sandbox.Settings.On

func defaultSandbox() Sandbox {
	return Sandbox{Settings: sandbox.Settings{Mode: sandbox.Auto}, Table: "[policy]"}
}

// readSandbox lays a table's sandbox keys over inherited ones.
func readSandbox(t *tomlfile.Value, s Sandbox) Sandbox {
	if v := t.Get("sandbox"); v.IsSet() {
		s.Mode, s.At.Mode = oneOf(v, sandbox.Auto, sandbox.Auto, sandbox.Require, sandbox.Off), v.Place()
	}
	if v := t.Get("sandbox_read"); v.IsSet() {
		s.Read, s.At.Read, s.Table = each(v, (*tomlfile.Value).Path), v.Place(), "["+t.Name()+"]"
	}
	if v := t.Get("sandbox_write"); v.IsSet() {
		s.Write, s.At.Write, s.Table = each(v, (*tomlfile.Value).Path), v.Place(), "["+t.Name()+"]"
	}
	return s
}

// defaultShell trusts commands as far as something confines them.
func (s Sandbox) defaultShell() policy.Decision {
	if confines(s.Settings) {
		return policy.Allow
	}
	return policy.Ask
}

// refuseLinkOut is for a file that the host reads on an agent's behalf. By a link in the
// workspace, an agent or a cloned repository could choose any file of the user's.
func (l *loader) refuseLinkOut(v *tomlfile.Value, path string) {
	workspace, target := realpath.Of(l.org.Workspace.Path), realpath.Of(path)
	if _, direct := realpath.Resolve(path, workspace); v.OK() && !direct && !realpath.Within(target, workspace) {
		v.Fail(fmt.Sprintf("%s: a link in the workspace leads it to %s, and an agent could have made that link", v.Name(), target),
			"if the role is meant to see that file, name it here in full")
	}
}

// settleSandboxes hands the org's sandbox keys down to its MCP servers.
func (l *loader) settleSandboxes(servers *tomlfile.Value, org policySettings) {
	l.org.Sandbox = org.sandbox
	for _, s := range l.servers.items {
		t := servers.Peek(s.Name)
		if s.URL == "" {
			s.Sandbox = readSandbox(t, org.sandbox)
			s.Sandbox.Table = "[" + t.Name() + "]"
		}
	}
}
