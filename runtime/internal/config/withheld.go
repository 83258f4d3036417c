package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// workspaceTools are those that the host lends to API runners. A CLI has its own, which
// only the policy key that is given here can take away.
var workspaceTools = map[string]string{
	"read_file": "read = []", "search": "read = []", "write_file": "write = []", "edit_file": "write = []", "shell": `shell = "deny"`,
	"web_fetch": "web = []",
}

var ownTools = slices.Concat(prompt.ToolNames(), slices.Sorted(maps.Keys(workspaceTools)))

// Withholds reports whether tools_deny keeps a tool from the role and its sub-agents.
func (r *Role) Withholds(tool string) bool { return slices.Contains(r.Withheld, tool) }

// readWithheld reads tools_deny. What tools an MCP server has is not known until it runs.
func (l *loader) readWithheld(list *tomlfile.Value) (names []string) {
	for _, item := range list.Items() {
		name := item.Word("")
		outside := slices.ContainsFunc(l.servers.items, func(s *MCPServer) bool { return s.Names(name) })
		switch {
		case !item.OK(), slices.Contains(names, name):
		case !outside && !slices.Contains(ownTools, name):
			item.Fail(fmt.Sprintf("unknown tool %q in %s", name, list.Name()), item.Suggest(name, slices.Concat([]string{"SERVER_TOOL"}, ownTools)))
		default:
			names = append(names, name)
		}
	}
	return names
}

// Names reports whether a tool's name has the form that the server's are given.
func (s *MCPServer) Names(tool string) bool {
	return strings.HasPrefix(tool, s.Name+"_") && !slices.Contains(ownTools, tool)
}

// keptBy returns a withheld tool whose work the role could still do with a runner's own, or "".
func (r *Role) keptBy(runner hostabi.Runner) string {
	gone := map[string]bool{
		workspaceTools["read_file"]:  len(r.Policy.Read) == 0,
		workspaceTools["write_file"]: len(r.Policy.Write) == 0,
		workspaceTools["shell"]:      r.Policy.Shell == policy.Deny,
		workspaceTools["web_fetch"]:  len(r.Policy.Web) == 0 || !runner.Has(hostabi.FeatureWeb),
	}
	for _, tool := range r.Withheld {
		if key, lent := workspaceTools[tool]; lent && runner.Kind == hostabi.KindCLI && !gone[key] {
			return tool
		}
	}
	return ""
}

func (l *loader) checkWithheld(p *providerEntry) {
	for _, role := range p.roles {
		list, needed, use := role.withheld.from, "org_task_done", "finish a task"
		if role.ReportsTo == "" {
			needed, use = "org_complete", "end a run"
		}
		if role.Withholds(needed) && p.Runner.Has(hostabi.FeatureTools) {
			l.warn(list.Place(), fmt.Sprintf("without %s, role %s cannot %s", needed, role.ID, use), "remove it from "+list.Name())
		}
		if tool := role.keptBy(p.Runner); tool != "" {
			list.Report(fmt.Sprintf("%s cannot keep %s from role %s: runner %s has its own tools for that", list.Name(), tool, role.ID, p.Runner.Name),
				fmt.Sprintf("set policy.%s under [%s]", workspaceTools[tool], role.at.Name()))
		}
	}
}
