package openai_test

import (
	"strings"
	"testing"

	"github.com/openai/openai-go/v3/responses"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

var responsesAPI = hostabi.Open{Options: []byte(`{"api":"responses"}`), Effort: "low"}

const (
	reasoningItem = `{"id":"rs_1","type":"reasoning","summary":[],"encrypted_content":"gAAA+/="}`
	messageItem   = `{"content":[{"type":"output_text","text":"Hi","annotations":[]}],"id":"msg_1","phase":"commentary","role":"assistant","status":"completed","type":"message"}`
	callItem      = `{"arguments":"{\"p\":1}","call_id":"a","id":"fc_1","name":"read","status":"completed","type":"function_call"}`
	allItems      = reasoningItem + "," + messageItem + "," + callItem

	thinksSpeaksAndCalls = `
		data: {"type":"response.created","response":{"status":"in_progress","error":null,"output":[]}}
		data: {"type":"response.output_item.added","item":{"id":"rs_1","type":"reasoning","encrypted_content":"gA"}}
		data: {"type":"response.output_item.done","item":` + reasoningItem + `}
		data: {"type":"response.output_text.delta","delta":"Hi"}
		data: {"type":"response.output_item.done","item":` + messageItem + `}
		data: {"type":"response.function_call_arguments.delta","delta":"{\"p\":1}"}
		data: {"type":"response.output_item.done","item":` + callItem + `}
		data: {"type":"response.completed","response":{"status":"completed","error":null,"output":[],"usage":{"input_tokens":100,"input_tokens_details":{"cached_tokens":60},"output_tokens":7,"total_tokens":107}}}`
	storedAllItems = `
		append {"kind":"reply","tool_calls":["a"]} ` + allItems + `
		text Hi
		ask_tool {"id":…,"name":"read"} {"p":1}`
)

var responsesVariations = []variation{
	{"items in their own events", thinksSpeaksAndCalls, `
		usage {"call":1,"input":40,"cache_read":60,"output":7}
		context_fill {"used":107}` + storedAllItems},
	{"items only at the end", `data: {"type":"response.completed","response":{"output":[` + allItems + `]}}`, unknownUsage + storedAllItems},
	{"reasoning that is only an id", `
		data: {"type":"response.completed","response":{"output":[{"id":"rs_1","type":"reasoning","summary":[]},` + callItem + `]}}`, unknownUsage + `
		append {"kind":"reply","tool_calls":["a"]} {"arguments":"{\"p\":1}","call_id":"a","name":"read","status":"completed","type":"function_call"}
		ask_tool …`},
	{"cut off in reasoning", `
		data: {"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"},"output":[` + messageItem + `,` + reasoningItem + `]}}`, unknownUsage + `
		append {"kind":"reply"} ` + messageItem + `
		text Hi
		append {"kind":"prompt"} …cut off…
		ask_call …`},
	{"cut off in a call", `
		data: {"type":"response.incomplete","response":{"output":[{"type":"function_call","call_id":"a","name":"read","arguments":"{\"p"}]}}`, unknownUsage + `
		append {"kind":"reply","tool_calls":["a"]} {"arguments":"{}",…
		append {"kind":"result","tool_calls":["a"]} …cut off…
		ask_call …`},
	{"a filter", `data: {"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`, unknownUsage + `
		text
		log …
		turn_ended`},
	{"a refusal", `data: {"type":"response.completed","response":{"output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}}`, unknownUsage + `
		append …
		text No.
		turn_ended`},
	{"nothing but reasoning", `data: {"type":"response.completed","response":{"output":[` + reasoningItem + `]}}`, unknownUsage + `
		text
		log the model's reply was empty
		turn_ended`},
	{"a failed response", `data: {"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"Long."}}}`, `
		usage {"call":1}
		fail {"class":"overflow","message":"…Long."}`},
	{"a failed response with usage", `
		data: {"type":"response.failed","response":{"error":{"code":"server_error"},"usage":{"input_tokens":9,"output_tokens":2}}}`, `
		usage {"call":1,"input":9,"output":2}
		context_fill …
		fail {"class":"transient",…`},
	{"an error event", `data: {"type":"error","code":"rate_limit_exceeded","message":"Slow.","param":null}`, `
		usage {"call":1}
		fail {"class":"rate_limit","message":"…Slow."}`},
	{"a stream that just ends", `data: {"type":"response.output_item.done","item":` + callItem + `}`, unknownUsage + `
		fail {"class":"transient",…`},
}

func TestResponsesReadsEveryServersStream(t *testing.T) {
	for _, v := range responsesVariations {
		v.check(t, responsesAPI)
	}
}

func TestResponsesReadsAnAnswerThatWasNotStreamed(t *testing.T) {
	s := prompted(t, responsesAPI)
	s.Grant(0)
	sdktest.Expect(t, s.Respond(200, `{"status":"completed","error":null,"output":[`+allItems+`]}`), unknownUsage+storedAllItems)
}

func TestResponsesRequestsDecodeIntoTheVendorsTypes(t *testing.T) {
	s := prompted(t, responsesAPI)
	s.Grant(0)
	ask := sdktest.One[hostabi.AskTool](t, ending(s, thinksSpeaksAndCalls))
	s.Send(hostabi.ToolResult{Ask: ask.ID, Body: []byte("text")})
	request := s.Grant(900)

	if request.URL != "https://api.openai.com/v1/responses" || !strings.Contains(string(request.Body), allItems) {
		t.Errorf("sent to %s: %s", request.URL, request.Body)
	}
	// The vendor's decoder takes any message for the kind that has no id or status.
	plain := strings.NewReplacer(`"id":"msg_1",`, "", `"status":"completed",`, "").Replace(string(request.Body))
	p := decode[responses.ResponseNewParams](t, []byte(plain))
	if !p.Store.Valid() || p.Store.Value || p.Reasoning.Effort != "low" || p.MaxOutputTokens.Value != 900 ||
		p.Instructions.Value != `Be "brief".` || p.Tools[0].OfFunction.Name != "read" || len(p.Input.OfInputItemList) != 5 {
		t.Fatalf("wrong settings in %s", request.Body)
	}
	if result := p.Input.OfInputItemList[4].OfFunctionCallOutput; result.Output.OfString.Value != "text" {
		t.Errorf("wrong result in %s", request.Body)
	}
}
