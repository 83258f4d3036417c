package codex

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

// A peer plays the app server.
type peer struct {
	*sdktest.Session
	t *testing.T
}

const threadResult = `{"thread":{"id":"T"},"cwd":"/w","approvalPolicy":"untrusted","approvalsReviewer":"user"}`

// surveyed returns a session that has asked for its thread.
func surveyed(t *testing.T, open hostabi.Open, layers string) peer {
	open.Workspace, open.Private = "/w", "/p"
	p := peer{sdktest.Open(t, Runner, open), t}
	p.respond("initialize", `"result":{}`)
	p.respond("account/read", `"result":{"account":{},"requiresOpenaiAuth":true}`)
	p.respond("skills/list", `"result":{"data":[]}`)
	p.respond("config/read", `"result":{"layers":[`+layers+`]}`)
	return p
}

// working returns a session in its turn N, which has prompt 1.
func working(t *testing.T) peer {
	p := surveyed(t, hostabi.Open{}, "")
	p.respond("thread/start", `"result":`+threadResult)
	p.Send(hostabi.Prompt{ID: 1, Body: []byte("go")})
	p.notify("turn/started", `{"turn":{"id":"N"}}`)
	p.notify("item/completed", `{"item":{"type":"userMessage","clientId":"1"}}`)
	return p
}

func (p peer) write(line string) []hostabi.Action {
	return p.Send(hostabi.Line{Process: 1, Body: []byte(line)})
}

func (p peer) notify(method, params string) []hostabi.Action {
	return p.write(`{"method":"` + method + `","params":` + params + `}`)
}

// request always has the id 0.
func (p peer) request(method, params string) []hostabi.Action {
	return p.write(`{"method":"` + method + `","id":0,"params":` + params + `}`)
}

func (p peer) complete(status string) []hostabi.Action {
	return p.notify("turn/completed", `{"turn":{"id":"N","status":"`+status+`"}}`)
}

// respond answers the latest request for a method.
func (p peer) respond(method, outcome string) []hostabi.Action {
	p.t.Helper()
	return p.write(`{"id":` + p.sent(method).Get("id").Raw + `,` + outcome + `}`)
}

func (p peer) sent(method string) (latest gjson.Result) {
	p.t.Helper()
	for _, w := range sdktest.All[hostabi.WriteStdin](p.Actions) {
		if m := gjson.ParseBytes(w.Body); m.Get("method").Str == method {
			latest = m
		}
	}
	if !latest.Exists() {
		p.t.Fatalf("%s was not requested:\n%s", method, sdktest.Format(p.Actions))
	}
	return latest
}

// expect is [sdktest.Expect] with each line on its own.
func (p peer) expect(actions []hostabi.Action, lines ...string) {
	p.t.Helper()
	sdktest.Expect(p.t, actions, strings.Join(lines, "\n"))
}
