package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// The optional sets of built-in tools.
const (
	Board     = "board"
	Peers     = "peers"
	Desk      = "desk"
	Subagents = "subagents"
	Recall    = "memory"
	Web       = "web"
)

var toolSets = []string{Board, Peers, Desk, Subagents, Recall, Web}

// Has reports whether the role gets a set of built-in tools.
func (r *Role) Has(set string) bool { return slices.Contains(r.Sets, set) }

// A toolList is what a tools key lists, each once.
type toolList struct {
	sets    []string
	servers []*MCPServer
}

func (l *loader) readTools(list *tomlfile.Value) (tools toolList) {
	for _, item := range list.Items() {
		entry := item.Word("")
		kind, name, _ := strings.Cut(entry, ":")
		switch kind, name = strings.ToLower(kind), strings.TrimSpace(name); {
		case kind == "mcp" && name != "":
			if s, ok := l.servers.resolve(item, name, fmt.Sprintf("define [mcp.%s]", name)); ok && !slices.Contains(tools.servers, s) {
				tools.servers = append(tools.servers, s)
			}
		case name != "" || !slices.Contains(toolSets, kind):
			hint := item.Suggest(entry, append(slices.Clone(toolSets), "mcp:NAME"))
			if l.servers.has(entry) {
				hint = fmt.Sprintf(`did you mean "mcp:%s"?`, entry)
			}
			item.Fail(fmt.Sprintf("unknown tool set %q", entry), hint)
		case kind == Desk && l.org.Workspace.Mode == Worktree:
			item.Fail("the file desk is for roles that share a folder, and here each has its own", `remove "desk"`)
		case !slices.Contains(tools.sets, kind):
			tools.sets = append(tools.sets, kind)
		}
	}
	return tools
}
