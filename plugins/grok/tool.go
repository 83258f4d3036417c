package grok

import (
	"cmp"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/acp"
)

func tool(call acp.ToolCall) acp.Tool {
	tool := call.Tool()
	tool.Name = cmp.Or(call.First.Get(`_meta.x\.ai/tool.name`).Str, "other")
	switch tool.Name {
	case "use_tool": // the way to every MCP tool
		tool.Name, tool.Input = cmp.Or(call.Input.Get("tool_name").Str, tool.Name), call.Input.Get("tool_input").Raw
	case "read_file":
		tool.Operations = reads(call.Input.Get("target_file").Str)
	case "list_dir":
		tool.Operations = reads(call.Input.Get("target_directory").Str)
	case "search_tool", "todo_write":
		tool.Harmless = true
	}
	return tool
}

func reads(path string) []hostabi.Operation {
	return []hostabi.Operation{{Kind: hostabi.OpRead, Target: cmp.Or(path, ".")}}
}
