package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// serverName is the MCP server that has the host's tools. The CLI is allowed no
// other.
const serverName = "org"

const methodNotFound = -32601

func (s *session) isHostTool(name string) bool {
	name, ours := strings.CutPrefix(name, "mcp__"+serverName+"__")
	return ours && slices.ContainsFunc(s.open.Tools, func(t hostabi.Tool) bool { return t.Name == name })
}

// serveMCP takes a JSON-RPC message. A notification too must be acknowledged.
func (s *session) serveMCP(id string, message gjson.Result) {
	call := ask{request: id, rpc: sdk.Raw(message.Get("id").Raw)}
	params := message.Get("params")
	switch method := message.Get("method").Str; {
	case method == "initialize":
		s.reply(call, "result", sdk.Object{
			"protocolVersion": params.Get("protocolVersion").Str,
			"capabilities":    sdk.Object{"tools": sdk.Object{}},
			"serverInfo":      sdk.Object{"name": serverName, "version": "1"},
		})
	case method == "tools/list":
		var tools []sdk.Object
		for _, t := range s.open.Tools {
			tools = append(tools, sdk.Object{"name": t.Name, "description": t.Description, "inputSchema": sdk.Raw(t.Schema)})
		}
		s.reply(call, "result", sdk.Object{"tools": tools})
	case method == "tools/call":
		s.host.Do(hostabi.AskTool{
			ID: s.await(call), Name: params.Get("name").Str, Body: []byte(cmp.Or(params.Get("arguments").Raw, "{}")),
		})
	case method == "notifications/cancelled":
		rpc := sdk.Raw(params.Get("requestId").Raw)
		s.withdraw(func(a ask) bool { return a.rpc != "" && a.rpc == rpc })
		fallthrough
	case method == "ping", call.rpc == "":
		s.reply(call, "result", sdk.Object{})
	default:
		s.reply(call, "error", sdk.Object{"code": methodNotFound, "message": "no such method: " + method})
	}
}

func (s *session) toolAnswered(r hostabi.ToolResult) {
	if call, waits := s.answered(r.Ask); waits {
		s.reply(call, "result", sdk.Object{"content": []sdk.Object{{"type": "text", "text": r.Body}}, "isError": r.IsError})
	}
}

// reply answers a JSON-RPC message with its "result" or "error".
func (s *session) reply(to ask, field string, value sdk.Object) {
	s.respond(to.request, sdk.Object{"mcp_response": sdk.Object{"jsonrpc": "2.0", "id": cmp.Or(to.rpc, "0"), field: value}})
}
