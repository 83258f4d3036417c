package openai_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"

	vendor "github.com/openai/openai-go/v3"
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/openai"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

const (
	localURL = "http://127.0.0.1:11434/v1"

	readsFile = `
		data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"read","arguments":"{\"p\":1}"}}]},"finish_reason":"tool_calls"}]}`
	refusesMaxTokens = `{"error":{"message":"Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.","type":"invalid_request_error","param":"max_tokens","code":"unsupported_parameter"}}`
)

// prompted returns a session that has asked for its first call.
func prompted(t testing.TB, open hostabi.Open) *sdktest.Session {
	t.Helper()
	schema := json.RawMessage(`{"type":"object","properties":{"p":{"type":"integer"}}}`)
	open.Model, open.Body = "m", []byte("Be \"brief\".")
	open.Tools = []hostabi.Tool{{Name: "read", Description: "Reads.", Schema: schema}, {Name: "list", Description: "Lists.", Schema: schema}}
	s := sdktest.Open(t, openai.Runner, open)
	s.Send(hostabi.Prompt{ID: 1, Body: []byte("Go.")})
	return s
}

// decode reads body into one of the vendor's types, and fails unless writing
// that out again gives the same: so the vendor knows each field and its type.
func decode[Params any](t *testing.T, body []byte) Params {
	t.Helper()
	var params Params
	if err := json.Unmarshal(body, &params); err != nil {
		t.Fatalf("%v in %s", err, body)
	}
	again, err := json.Marshal(params)
	if err != nil {
		t.Fatal(err)
	}
	got, want := gjson.ParseBytes(again).Value().(map[string]any), gjson.ParseBytes(body).Value().(map[string]any)
	// The vendor's client adds this as it sends, and leaves out a null content.
	got["stream"] = true
	if messages, ok := want["messages"].([]any); ok {
		for _, m := range messages {
			maps.DeleteFunc(m.(map[string]any), func(_ string, v any) bool { return v == nil })
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("sent:\n%s\nthe vendor's types keep:\n%s", body, again)
	}
	return params
}

func TestChatRequestsDecodeIntoTheVendorsTypes(t *testing.T) {
	s := prompted(t, hostabi.Open{Effort: "high", HasKey: true})
	s.Grant(0)
	ask := sdktest.One[hostabi.AskTool](t, s.Stream(readsFile))
	s.Send(hostabi.ToolResult{Ask: ask.ID, IsError: true, Body: []byte("no such\xff file")})
	request := s.Grant(900)

	if request.URL != "https://api.openai.com/v1/chat/completions" || request.Secret != hostabi.SecretAPIKey {
		t.Errorf("sent to %s with secret %q", request.URL, request.Secret)
	}
	p := decode[vendor.ChatCompletionNewParams](t, request.Body)
	if p.Model != "m" || p.ReasoningEffort != "high" || p.MaxCompletionTokens.Value != 900 ||
		!p.StreamOptions.IncludeUsage.Value || len(p.Tools) != 2 || len(p.Messages) != 4 {
		t.Fatalf("wrong settings in %s", request.Body)
	}
	call, result := p.Messages[2].OfAssistant.ToolCalls[0].OfFunction, p.Messages[3].OfTool
	if p.Messages[0].OfSystem.Content.OfString.Value != `Be "brief".` || p.Messages[1].OfUser.Content.OfString.Value != "Go." ||
		call.ID != "a" || call.Function.Arguments != `{"p":1}` ||
		result.ToolCallID != "a" || result.Content.OfString.Value != "Error: no such\uFFFD file" {
		t.Errorf("wrong conversation in %s", request.Body)
	}
}

func TestALocalServerGetsNoKeyAndNothingUnasked(t *testing.T) {
	s := sdktest.Open(t, openai.Runner, hostabi.Open{Model: "m", BaseURL: localURL})
	s.Send(hostabi.Prompt{ID: 1, Body: []byte("Go.")})
	request := s.Grant(0)
	want := `{"model":"m","stream":true,"messages":[{"content":"Go.","role":"user"}],"stream_options":{"include_usage":true}}`
	if request.Secret != "" || string(request.Body) != want {
		t.Errorf("sent %s with secret %q", request.Body, request.Secret)
	}
}

func TestThePrefixIsTheSameBetweenCallsAndSessions(t *testing.T) {
	s := prompted(t, hostabi.Open{})
	first := s.Grant(100).Body
	s.Stream(readsFile)
	s = s.Resume(hostabi.Unanswered{ToolCall: "a", Result: "unknown"})
	s.Send(hostabi.Prompt{ID: 1})
	prefix := first[:bytes.LastIndexByte(first, ']')]
	if second := s.Grant(200).Body; !bytes.HasPrefix(second, prefix) {
		t.Errorf("%s\ndoes not start with\n%s", second, prefix)
	}
}

func TestRefusedFieldsAreAvoidedUnderANewCallAndRemembered(t *testing.T) {
	s := prompted(t, hostabi.Open{BaseURL: localURL})
	if body := s.Grant(50).Body; gjson.GetBytes(body, "max_tokens").Int() != 50 {
		t.Fatalf("no max_tokens in %s", body)
	}
	sdktest.Expect(t, s.Respond(400, refusesMaxTokens), `
		usage {"call":1}
		resume_token …
		ask_call …`)
	s.Grant(50)
	sdktest.Expect(t, s.Respond(422, `{"detail":[{"type":"extra_forbidden","loc":["body","stream_options"]}]}`), `
		usage {"call":2}
		resume_token …
		ask_call …`)

	next := s.Resume()
	next.Send(hostabi.Prompt{ID: 1})
	for _, session := range []*sdktest.Session{s, next} {
		if body := string(session.Grant(50).Body); !strings.HasSuffix(body, `}],"max_completion_tokens":50}`) {
			t.Errorf("sent %s", body)
		}
	}
}

func TestAServerThatRefusesBothCapsIsNotAskedForEver(t *testing.T) {
	s := prompted(t, hostabi.Open{BaseURL: localURL})
	s.Grant(50)
	s.Respond(400, refusesMaxTokens)
	s.Grant(50)
	sdktest.One[hostabi.Fail](t, s.Respond(400, refusesMaxTokens))
}

func TestACapThatIsTooLargeIsNotRenamed(t *testing.T) {
	s := prompted(t, hostabi.Open{BaseURL: localURL})
	s.Grant(50_000)
	sdktest.Expect(t, s.Respond(400, `{"error":{"message":"max_tokens is too large: 50000.","param":"max_tokens"}}`), `
		usage {"call":1}
		fail {"class":"fatal",…"hint":"set max_output …`)
}

func TestAWrongBaseURLGetsAHint(t *testing.T) {
	for baseURL, hint := range map[string]string{
		"http://127.0.0.1:11434":       "try " + localURL,
		localURL + "/chat/completions": "remove /chat/completions",
		localURL:                       "that this server has /chat/completions",
	} {
		s := prompted(t, hostabi.Open{BaseURL: baseURL})
		s.Grant(0)
		if f := sdktest.One[hostabi.Fail](t, s.Respond(404, "404 page not found")); !strings.Contains(f.Hint, hint) {
			t.Errorf("%s: got %+v, want a hint with %q", baseURL, f, hint)
		}
	}
}
