package endpoint_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/anthropic"
	"github.com/agentrt/agentrt/plugins/openai"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

const refusesOrder = `{"object":"error","message":"Unexpected role 'user' after role 'tool'","type":"invalid_request_message_order"}`

// A wire is a format, with the events of a reply in it. The last is the end marker.
type wire struct {
	runner  sdk.Runner
	options string
	roles   string
	hello   []string
}

func eachWire(t *testing.T, test func(*testing.T, wire, *sdktest.Session)) {
	t.Helper()
	for name, w := range map[string]wire{
		"chat": {openai.Runner, `{}`, "messages.#.role", []string{`{"choices":[{"delta":{"content":"Hello"}}]}`, `[DONE]`}},
		"responses": {openai.Runner, `{"api":"responses"}`, "input.#.role", []string{
			`{"type":"response.completed","response":{"output":[{"type":"message","role":"assistant","content":[{"text":"Hello"}]}]}}`,
		}},
		"messages": {anthropic.Runner, `{}`, "messages.#.role", []string{
			`{"type":"content_block_start","content_block":{"type":"text","text":"Hello"}}`, `{"type":"message_stop"}`,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			test(t, w, sdktest.Open(t, w.runner, hostabi.Open{Model: "m", Options: []byte(w.options)}))
		})
	}
}

func prompt(s *sdktest.Session) hostabi.Request {
	s.Send(hostabi.Prompt{ID: 1, Body: []byte("Go.")})
	return s.Grant(0)
}

// reply leaves the response open.
func (w wire) reply(s *sdktest.Session, request hostabi.Request) (last []hostabi.Action) {
	for _, data := range w.hello {
		last = s.Send(hostabi.StreamEvent{Request: request.ID, Body: []byte(data)})
	}
	return last
}

func expectRoles(t *testing.T, request hostabi.Request, path, want string) {
	t.Helper()
	got := strings.NewReplacer(`"`, "", ",", " ").Replace(gjson.GetBytes(request.Body, path).Raw)
	if !gjson.ValidBytes(request.Body) || got != "["+want+"]" {
		t.Fatalf("want the roles %s in %s", want, request.Body)
	}
}

func TestAReplyEndsAtItsMarkerAndAHeldResponseIsCancelledLater(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire, s *sdktest.Session) {
		end := w.reply(s, prompt(s))
		sdktest.Expect(t, end, `
			usage …
			resume_token …
			append {"kind":"reply"} …
			text Hello
			turn_ended
			set_timer …`)
		sdktest.Expect(t, s.Send(hostabi.Timer{ID: sdktest.One[hostabi.SetTimer](t, end).ID}), `cancel {"request":2}`)
	})
}

func TestAResponseThatEndsAfterItsMarkerKeepsItsConnection(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire, s *sdktest.Session) {
		for range 3 {
			request := prompt(s)
			w.reply(s, request)
			s.Send(hostabi.ResponseEnd{Request: request.ID})
		}
		s.Send(hostabi.Timer{ID: sdktest.One[hostabi.SetTimer](t, s.Actions).ID})
		if cancels := sdktest.All[hostabi.Cancel](s.Actions); len(cancels) > 0 {
			t.Errorf("cancelled %v", cancels)
		}
	})
}

func TestHeldResponsesDoNotPileUp(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire, s *sdktest.Session) {
		first := prompt(s)
		timer := sdktest.One[hostabi.SetTimer](t, w.reply(s, first))
		second := prompt(s)
		if cancel := sdktest.One[hostabi.Cancel](t, w.reply(s, second)); cancel.Request != first.ID {
			t.Errorf("cancelled %d, want %d", cancel.Request, first.ID)
		}
		timer = sdktest.One[hostabi.SetTimer](t, s.Send(hostabi.Timer{ID: timer.ID}))
		if cancel := sdktest.One[hostabi.Cancel](t, s.Send(hostabi.Timer{ID: timer.ID})); cancel.Request != second.ID {
			t.Errorf("cancelled %d, want %d", cancel.Request, second.ID)
		}
	})
}

func TestRolesAlternateOnceAServerHasDemandedIt(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire, s *sdktest.Session) {
		prompt(s)
		s = s.Resume()
		w.reply(s, prompt(s))
		s = s.Resume()
		expectRoles(t, prompt(s), w.roles, "user user assistant user")

		s.Respond(500, `{"error":{"message":"Jinja Exception: Conversation roles must alternate user/assistant"}}`)
		mended := s.Grant(0)
		expectRoles(t, mended, w.roles, "user assistant user assistant user")

		later := prompt(s.Resume())
		expectRoles(t, later, w.roles, "user assistant user assistant user assistant user")
		if prefix := mended.Body[:bytes.LastIndexByte(mended.Body, ']')]; !bytes.HasPrefix(later.Body, prefix) {
			t.Errorf("%s\ndoes not start with\n%s", later.Body, prefix)
		}
	})
}

func TestAPromptAfterAResultIsBridgedButNotAskedForEver(t *testing.T) {
	s := usingTools(t)
	s.Send(hostabi.Steer{ID: 2, Body: []byte("Hurry.")}, hostabi.ToolResult{Ask: 3}, hostabi.ToolResult{Ask: 4})
	expectRoles(t, s.Grant(0), "messages.#.role", "user assistant tool tool user")
	s.Respond(400, refusesOrder)
	expectRoles(t, s.Grant(0), "messages.#.role", "user assistant tool tool assistant user")
	sdktest.One[hostabi.Fail](t, s.Respond(400, refusesOrder))
}
