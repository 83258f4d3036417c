package team

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

func (t *Team) terms(revision string, waiting func(string)) workspace.Terms {
	r := t.revision(revision)
	return workspace.Terms{
		Limit: r.File.Limits.ToolStall, Count: t.pool.Count, Secrets: &t.secrets, Waiting: waiting,
		Confine: func(spec *proc.Spec, at workspace.Place) error {
			c := t.confinement(r, at)
			spec.Env = slices.Concat(c.env, spec.Env, r.trust)
			return c.box.Confine(spec)
		},
		Explain: func(output string, at workspace.Place) string {
			return sandbox.Footnotes(t.confinement(r, at).box.Refusals(output))
		},
	}
}

// A confinement is what the host's own processes run under in one place.
type confinement struct {
	box *sandbox.Box
	env []string
}

// confinement is that of the place's role, but lets setup and git write where the role
// may not. Checks have the org's.
func (t *Team) confinement(r *revision, at workspace.Place) confinement {
	type key struct {
		*revision
		role string
	}
	if c, ok := t.grounds.confinements.Load(key{r, at.Role}); ok {
		return c.(confinement)
	}
	name, keys, inherit := "workspace.check", r.File.Sandbox, r.File.Env
	if role := r.role(at.Role); role != nil {
		name, keys, inherit = role.ID, role.Sandbox, role.Policy.Env
	}
	c := confinement{env: t.env(inherit, at)}
	c.box = machine.Reaching(t.site.Sandboxes.Box(sandbox.Needs{
		Name: name, Settings: keys.Settings, Table: keys.Table, Dir: at.Dir, Env: append(proc.Environ(), c.env...),
	}), at, true)
	t.grounds.confinements.Store(key{r, at.Role}, c)
	return c
}

// env is what processes get beyond the allowlist, given the variables that they inherit.
func (t *Team) env(inherit []string, at workspace.Place) []string {
	// Git in a scratch copy must not find a repository above the state folder.
	return slices.Concat(inherited(inherit), at.Env, []string{"GIT_CEILING_DIRECTORIES=" + string(t.site.Dir)})
}

// inherited returns those of the variables in a policy.env that are set.
func inherited(names []string) []string {
	var env []string
	for _, name := range names {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// serverBox is the sandbox of an MCP server. Agents choose its arguments, and may
// have written its code, so it gets no more than they do unless its own keys say so.
func (t *Team) serverBox(server config.MCPServer, file *config.Org) *sandbox.Box {
	env := proc.Environ(server.EnvFrom...)
	for name, value := range server.Env {
		env = append(env, name+"="+value)
	}
	writes := func(r *config.Role) bool {
		return len(r.Policy.Write) > 0 && slices.ContainsFunc(r.MCP, func(s *config.MCPServer) bool { return s.Name == server.Name })
	}
	return t.site.Sandboxes.Box(sandbox.Needs{
		Name: "mcp." + server.Name, Settings: server.Sandbox.Settings, Table: server.Sandbox.Table,
		Dir: t.site.Workspace, ReadOnly: file.Workspace.Mode == config.Worktree || !slices.ContainsFunc(file.Roles, writes),
		Commands: [][]string{server.Command}, Beside: filepath.Dir(file.File), Env: env,
	})
}
