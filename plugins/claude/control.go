package claude

import (
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// An ask is a control request of the CLI's that waits for the host.
type ask struct {
	id      int
	request string
	// rpc is the JSON-RPC id of a call of a host tool.
	rpc sdk.Raw
	// input is the arguments that a permission is for.
	input sdk.Raw
}

// serve answers every control request, now or when the host has, since the CLI
// would wait for ever.
func (s *session) serve(id string, request gjson.Result, cut bool) {
	switch subtype := request.Get("subtype").Str; {
	case cut:
		s.refuse(id, "this call is too large; do the work in smaller steps")
	case subtype == "can_use_tool":
		s.askPermission(id, request)
	case subtype == "mcp_message" && request.Get("server_name").Str == serverName:
		s.serveMCP(id, request.Get("message"))
	default:
		s.refuse(id, "agentrt does not serve this request: "+subtype)
	}
}

func (s *session) respond(id string, response sdk.Object) {
	s.write(sdk.Object{"type": "control_response", "response": sdk.Object{"subtype": "success", "request_id": id, "response": response}})
}

func (s *session) refuse(id, why string) {
	s.write(sdk.Object{"type": "control_response", "response": sdk.Object{"subtype": "error", "request_id": id, "error": why}})
}

// await remembers an ask, and returns the id to put it to the host under.
func (s *session) await(a ask) int {
	a.id = s.host.NewID()
	s.asks = append(s.asks, a)
	return a.id
}

func (s *session) answered(id int) (ask, bool) {
	return take(&s.asks, func(a ask) bool { return a.id == id })
}

func (s *session) withdraw(matches func(ask) bool) {
	if a, found := take(&s.asks, matches); found {
		s.host.Do(hostabi.Withdraw{Ask: a.id})
	}
}
