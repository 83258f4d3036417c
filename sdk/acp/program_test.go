package acp_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

const (
	capable = `{"protocolVersion":1,"agentCapabilities":{"loadSession":true,"mcpCapabilities":{"http":true}}}`
	endTurn = `{"stopReason":"end_turn"}`
	options = `[{"kind":"allow_always","optionId":"always"},{"kind":"allow_once","optionId":"yes"},{"kind":"reject_once","optionId":"no"}]`
	// listing is a call that is ready to be judged.
	listing = `{"toolCallId":"c","kind":"execute","rawInput":{"command":"ls"}}`
)

// A program plays the other side of the protocol.
type program struct {
	*sdktest.Session
	t        *testing.T
	answered []string
}

func launch(t *testing.T, profile acp.Profile, resume string) *program {
	runner := sdk.Runner{Open: acp.Open(func(hostabi.Open) (acp.Profile, error) { return profile, nil })}
	open := hostabi.Open{Resume: resume, Private: "/private", MCPURL: "http://127.0.0.1:1/mcp", Tools: []hostabi.Tool{{Name: "org_send"}}}
	return &program{Session: sdktest.Open(t, runner, open), t: t}
}

// working returns a program that has just been given the first prompt.
func working(t *testing.T, profile acp.Profile) *program {
	p := launch(t, profile, "")
	p.answer("initialize", capable)
	p.answer("session/new", `{"sessionId":"s"}`)
	p.Send(hostabi.Prompt{ID: 1, Body: []byte("go")})
	return p
}

// speaking returns one whose model has begun to reply.
func speaking(t *testing.T, profile acp.Profile) *program {
	p := working(t, profile)
	p.update(`{"sessionUpdate":"agent_thought_chunk"}`)
	return p
}

func (p *program) write(format string, args ...any) []hostabi.Action {
	return p.Send(hostabi.Line{Process: 1, Body: fmt.Appendf(nil, format, args...)})
}

// respond takes the oldest open request for a method.
func (p *program) respond(method, field, value string) []hostabi.Action {
	p.t.Helper()
	for _, w := range sdktest.All[hostabi.WriteStdin](p.Actions) {
		request := gjson.ParseBytes(w.Body)
		if id := request.Get("id").Raw; request.Get("method").Str == method && !slices.Contains(p.answered, id) {
			p.answered = append(p.answered, id)
			return p.write(`{"id":%s,%q:%s}`, id, field, value)
		}
	}
	p.t.Fatalf("no %s is open after:\n%s", method, sdktest.Format(p.Actions))
	return nil
}

func (p *program) answer(method, result string) []hostabi.Action {
	p.t.Helper()
	return p.respond(method, "result", result)
}

func (p *program) update(update string) []hostabi.Action {
	return p.write(`{"method":"session/update","params":{"sessionId":"s","update":%s}}`, update)
}

func (p *program) say(text string) []hostabi.Action {
	return p.update(fmt.Sprintf(`{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":%q}}`, text))
}

func (p *program) ask(call string) []hostabi.Action {
	return p.write(`{"id":"r","method":"session/request_permission","params":{"sessionId":"s","toolCall":%s,"options":%s}}`, call, options)
}

func (p *program) deny(asked []hostabi.Action) []hostabi.Action {
	p.t.Helper()
	return p.Send(hostabi.Verdict{Ask: sdktest.One[hostabi.AskPermission](p.t, asked).ID, Reason: "Not here."})
}
