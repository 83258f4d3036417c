package claude_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/claude"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

const (
	began   = `{"type":"system","subtype":"init"}`
	done    = `{"type":"result","subtype":"success","terminal_reason":"completed"}`
	aborted = `{"type":"result","subtype":"error_during_execution","is_error":true,"terminal_reason":"aborted_streaming"}`
)

// A cli plays Claude Code's side of a session.
type cli struct {
	*sdktest.Session
	t testing.TB
}

func start(t testing.TB, open hostabi.Open) cli {
	t.Helper()
	open.Tools = []hostabi.Tool{{Name: "org_send", Description: "Sends.", Schema: json.RawMessage(`{"type":"object"}`)}}
	return cli{sdktest.Open(t, claude.Runner, open), t}
}

func ready(t testing.TB, open hostabi.Open) cli {
	t.Helper()
	c := start(t, open)
	c.expect(`ready`, `{"type":"control_response","response":{"subtype":"success","request_id":`+written(t, c.Actions).Get("request_id").Raw+`}}`)
	return c
}

// working returns a session whose first prompt has been delivered.
func working(t testing.TB, open hostabi.Open) cli {
	t.Helper()
	c := ready(t, open)
	uuid := c.send(hostabi.Prompt{ID: 1, Body: []byte("Go.")})
	c.expect(`
		resume_token {"token":"S"}
		delivered {"prompt":1}
		called`, began, echo(uuid), stream(`{"type":"message_start"}`))
	return c
}

// send returns the uuid that a prompt or steer was given.
func (c cli) send(message hostabi.Event) string {
	c.t.Helper()
	return written(c.t, c.Send(message)).Get("uuid").Str
}

func (c cli) prints(lines ...string) []hostabi.Action {
	c.t.Helper()
	var events []hostabi.Event
	for _, line := range lines {
		events = append(events, hostabi.Line{Process: 1, Body: []byte(strings.ReplaceAll(line, "\n", ""))})
	}
	return c.Send(events...)
}

func (c cli) expect(want string, lines ...string) {
	c.t.Helper()
	sdktest.Expect(c.t, c.prints(lines...), want)
}

func written(t testing.TB, actions []hostabi.Action) gjson.Result {
	t.Helper()
	return gjson.ParseBytes(sdktest.One[hostabi.WriteStdin](t, actions).Body)
}

func echo(uuid string) string {
	return `{"type":"user","message":{"content":"Go."},"session_id":"S","uuid":"` + uuid + `","isReplay":true}`
}

func lifecycle(uuid, state string) string {
	return `{"type":"command_lifecycle","command_uuid":"` + uuid + `","state":"` + state + `","session_id":"S"}`
}

func request(id, body string) string {
	return `{"type":"control_request","request_id":"` + id + `","request":` + body + `}`
}

func stream(event string) string { return `{"type":"stream_event","event":` + event + `}` }
