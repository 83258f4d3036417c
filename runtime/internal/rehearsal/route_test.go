package rehearsal_test

import (
	"io"
	"net/http"
	"net/url"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/openai/openai-go/v3"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

func TestWhatAVendorWouldRejectIsRefused(t *testing.T) {
	const (
		user   = `{"role":"user","content":"hi"}`
		use    = `{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"x","input":{}}]}`
		result = `{"type":"tool_result","tool_use_id":"a"}`
	)
	s := start(t, "")
	for _, c := range []struct{ path, body, want string }{
		{"/chat/completions", `{"messages":`, "not valid JSON"},
		{"/chat/completions", `[]`, "conversation is empty"},
		{"/chat/completions", `{"messages":[{"role":"robot"}]}`, `unknown role "robot"`},
		{"/chat/completions", `{"messages":[{"role":"tool","tool_call_id":"a"}]}`, `"a" answers no open tool call`},
		{"/chat/completions", `{"messages":[{"role":"assistant","tool_calls":[{"function":{"arguments":{}}}]}]}`, "must be a string"},
		{"/messages", `{"messages":[` + user + `]}`, "max_tokens is required"},
		{"/messages", `{"messages":[{"role":"assistant","content":[]},` + user + `]}`, "must have non-empty content"},
		{"/messages", `{"messages":[{"role":"user","content":[{"type":"text","text":""}]}]}`, "must be non-empty"},
		{"/messages", `{"messages":[{"role":"assistant","content":[{"type":"thinking","thinking":"edited","signature":"x"}]}]}`, "invalid `signature`"},
		{"/messages", `{"max_tokens":9,"messages":[` + use + `,{"role":"user","content":[` + result + `,` + result + `]}]}`, "answers no open tool call"},
		{"/messages", `{"max_tokens":9,"messages":[` + use + `,{"role":"user","content":[{"type":"text","text":"x"},` + result + `]}]}`, "not followed by its result"},
		{"/responses", `{"input":[{"type":"function_call_output","call_id":"a"}]}`, "answers no open tool call"},
		{"/responses", `{"input":"hi","previous_response_id":"r"}`, "stores no responses"},
		{"/models/m:generateContent", `{"contents":[{"parts":[{"functionResponse":{"name":"x"}}]}]}`, "answers no open tool call"},
	} {
		_, call := s.post(c.path, c.body)
		contains(t, call.Refused, c.want)
		equal(t, c.want, call.Status, http.StatusBadRequest)
	}
}

func TestCodeModeMayAddResultsToOneCall(t *testing.T) {
	_, call := start(t, "").post("/responses", `{"input":[
		{"type":"custom_tool_call","call_id":"a","name":"exec"},
		{"type":"custom_tool_call_output","call_id":"a","output":"halfway"},
		{"type":"custom_tool_call_output","call_id":"a","output":"done"}]}`)
	equal(t, "refusal", call.Refused, "")
	equal(t, "heard", call.Heard, "halfway\ndone")
}

func TestCountingTokensAndListingModelsAreNotCalls(t *testing.T) {
	s := start(t, "")
	messages := claude(s.BaseURL("dev"))
	count, err := messages.CountTokens(t.Context(), anthropic.MessageCountTokensParams{Model: "m"})
	must(t, err)
	equal(t, "Messages counts", count.InputTokens > 0, true)

	resp, err := s.send(t.Context(), "dev", "/v1beta/models/m:countTokens", `{"contents":[]}`)
	must(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	must(t, err)
	equal(t, "Gemini's count", string(body), `{"totalTokens":4}`)

	models := openai.NewModelService(openAI(s.BaseURL("dev"))...)
	page, err := models.List(t.Context())
	must(t, err)
	equal(t, "model", page.Data[0].ID, "scripted")

	equal(t, "calls", len(s.started), 0)
	equal(t, "usage", s.Usage(), rehearsal.Usage{})
}

func TestOtherPathsAreNotFound(t *testing.T) {
	s := start(t, "")
	base, err := url.Parse(s.BaseURL("dev"))
	must(t, err)
	for _, address := range []string{base.String() + "/v1/embeddings", "http://" + base.Host + "/guess/dev/models"} {
		resp, err := http.Get(address)
		must(t, err)
		must(t, resp.Body.Close())
		equal(t, address, resp.StatusCode, http.StatusNotFound)
	}
}
