package anthropic_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

const (
	start = `
		data: {"type":"message_start","message":{"role":"assistant","content":[],"usage":{"input_tokens":10,"cache_read_input_tokens":60,"cache_creation_input_tokens":30,"output_tokens":1}}}
		data: {"type":"ping"}`
	thinks = `
		data: {"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}
		data: {"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":" Let me\n"}}
		data: {"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"see \u00e9 "}}
		data: {"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"Sig+/="}}
		data: {"type":"content_block_stop","index":0}
		data: {"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"Secret"}}
		data: {"type":"content_block_stop","index":1}`
	speaks = `
		data: {"type":"content_block_start","index":2,"content_block":{"type":"text","text":"","citations":null}}
		data: {"type":"content_block_delta","index":2,"delta":{"type":"text_delta","text":"Hi"}}
		data: {"type":"content_block_stop","index":2}`
	startsCall = `
		data: {"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"a","name":"read","input":{}}}
		data: {"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":""}}`
	halfArguments = `
		data: {"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":"{\"p\":"}}`
	endsCall = `
		data: {"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":"1}"}}
		data: {"type":"content_block_stop","index":3}`

	settled = `
		usage {"call":1,"input":10,"cache_read":60,"cache_write":30,"output":7}
		context_fill {"used":107}`
	unknown = `
		usage {"call":1,"input":10,"cache_read":60,"cache_write":30,"output":1,"unknown":true}`
	saidHi = `
		append {"kind":"reply"} {"content":[{"text":"Hi","type":"text"}],"role":"assistant"}
		text Hi`
)

func stop(reason string) string {
	return `
		data: {"type":"message_delta","delta":{"stop_reason":"` + reason + `"},"usage":{"input_tokens":null,"output_tokens":7}}
		data: {"type":"message_stop"}`
}

var thinksSpeaksAndCalls = start + thinks + speaks + startsCall + halfArguments + endsCall + stop("tool_use")

var variations = []struct{ name, stream, want string }{
	{"text", start + speaks + stop("end_turn"), settled + saidHi + `
		turn_ended`},
	{"thinking and a call", thinksSpeaksAndCalls, settled + `
		append {"kind":"reply","tool_calls":["a"]} {"content":[{"signature":"Sig+/=","thinking":" Let me\nsee é ","type":"thinking"},{"data":"Secret","type":"redacted_thinking"},…
		text Hi
		ask_tool {"id":3,"name":"read"} {"p":1}`},
	{"blank text and no arguments", start + strings.Replace(speaks, "Hi", `\n`, 1) + startsCall + stop("tool_use"), settled + `
		append {"kind":"reply","tool_calls":["a"]} {"content":[{"id":"a","input":{},"name":"read","type":"tool_use"}],"role":"assistant"}
		ask_tool {"id":3,"name":"read"} {}`},
	{"an empty reply", start + thinks + stop("end_turn"), settled + `
		text
		log the model's reply was empty
		turn_ended`},
	{"cut off in a call", start + startsCall + halfArguments + stop("max_tokens"), settled + `
		append {"kind":"reply","tool_calls":["a"]} …"input":{},…
		append {"kind":"result","tool_calls":["a"]} …cut off…"is_error":true…
		ask_call …`},
	{"cut off in thinking", start + speaks + thinks + stop("max_tokens"), settled + saidHi + `
		append {"kind":"prompt"} …cut off…
		ask_call …`},
	{"a pause", start + speaks + stop("pause_turn"), settled + saidHi + `
		ask_call …`},
	{"a refusal", start + speaks + stop("refusal"), settled + saidHi + `
		log …
		turn_ended`},
	{"a full context", start + speaks + stop("model_context_window_exceeded"), settled + `
		fail {"class":"overflow",…`},
	{"no final usage", start + speaks + `
		data: {"type":"message_stop"}`, unknown + saidHi + `
		turn_ended`},
	{"an error after status 200", start + speaks + `
		data: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, unknown + `
		fail {"class":"transient","message":"…Overloaded"}`},
	{"an error after the final usage", start + speaks + `
		data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":7}}
		data: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, settled + `
		fail {"class":"transient",…`},
	{"a stream that just ends", start + startsCall + halfArguments + endsCall, unknown + `
		fail {"class":"transient",…`},
}

// events puts a blank line after each line of a transcript, so that the table
// need not.
func events(transcript string) string { return strings.ReplaceAll(transcript, "\n", "\n\n") }

// ending streams a transcript, and returns what the runner does from settling the
// call on, apart from keeping its resume token and timing the response's end.
func ending(s *sdktest.Session, transcript string) []hostabi.Action {
	s.Stream(events(transcript))
	settled := slices.IndexFunc(s.Actions, is[hostabi.Usage])
	return slices.DeleteFunc(slices.Clone(s.Actions[settled:]), func(a hostabi.Action) bool {
		return is[hostabi.ResumeToken](a) || is[hostabi.SetTimer](a)
	})
}

func is[A hostabi.Action](action hostabi.Action) bool {
	_, ok := action.(A)
	return ok
}

func TestEveryKindOfStreamIsRead(t *testing.T) {
	for _, v := range variations {
		t.Run(v.name, func(t *testing.T) {
			s := prompted(t, hostabi.Open{})
			s.Grant(0)
			sdktest.Expect(t, ending(s, v.stream), v.want)
		})
	}
}

func TestPingsAreNoProgressButThinkingIs(t *testing.T) {
	for stream, want := range map[string]int{start: 0, start + thinks: 5} {
		s := prompted(t, hostabi.Open{})
		s.Grant(0)
		s.Stream(events(stream))
		if got := sdktest.Format(s.Actions); strings.Count(got, "text {\"delta\":true}\n") != want {
			t.Errorf("want %d empty deltas among:\n%s", want, got)
		}
	}
}

func TestAnAnswerThatWasNotStreamedIsRead(t *testing.T) {
	s := prompted(t, hostabi.Open{})
	s.Grant(0)
	sdktest.Expect(t, s.Respond(200, `{"type":"message","stop_reason":"tool_use",
		"content":[{"type":"text","text":"Hi"},{"type":"tool_use","id":"a","name":"read","input":{"p":1}}],
		"usage":{"input_tokens":10,"cache_read_input_tokens":60,"cache_creation_input_tokens":30,"output_tokens":7}}`), settled+`
		append {"kind":"reply","tool_calls":["a"]} …
		text Hi
		ask_tool {"id":3,"name":"read"} {"p":1}`)
}

func FuzzAnyStreamIsSettledOnceAndStoredAsJSON(f *testing.F) {
	for _, v := range variations {
		f.Add(v.stream)
	}
	f.Fuzz(func(t *testing.T, stream string) {
		s := prompted(t, hostabi.Open{})
		s.Grant(0)
		s.Stream(events(stream))
		sdktest.One[hostabi.Usage](t, s.Actions)
		for _, entry := range s.Entries {
			if !gjson.ValidBytes(entry.Body) || !gjson.GetBytes(entry.Body, "content.0").Exists() {
				t.Errorf("stored %s", entry.Body)
			}
		}
	})
}
