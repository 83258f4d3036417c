package copilot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/sdk/acp"
)

// toolNames maps a turn's calls to their tools, as "server/tool" for MCP. The
// protocol has only a title, which is the model's text if it gave a description.
type toolNames map[string]string

func (n toolNames) note(start gjson.Result) {
	name := start.Get("toolName").Str
	if server := start.Get("mcpServerName").Str; server != "" {
		name = server + "/" + start.Get("mcpToolName").Str
	}
	n[start.Get("toolCallId").Str] = name
}

func (n toolNames) describe(call acp.ToolCall) acp.Tool {
	// A call may ask several times, each time about a part of what it does.
	call.Kind, call.Input = call.First.Get("kind").Str, call.First.Get("rawInput")
	call.Paths = slices.Concat(call.Paths, patchPaths(cmp.Or(call.Input.Str, call.Input.Get("input").Str)))
	if strings.Contains(n[call.ID], "/") {
		call.Kind = "other" // it guesses an MCP tool's kind from the name
	}
	tool := call.Tool()
	tool.Name = cmp.Or(n[call.ID], call.Kind, "other")
	return tool
}

// patchPaths lists the files of a patch. The request for a move has only its
// destination.
func patchPaths(patch string) []string {
	var paths []string
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if path, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}
