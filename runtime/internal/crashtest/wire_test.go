//go:build linux

package crashtest

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// An entry is one step of a conversation, in either wire format.
type entry struct {
	kind entryKind
	id   string // of a call, or of the call that a result answers
	text string
}

type entryKind string

const (
	prompted entryKind = "prompt"
	said     entryKind = "text"
	called   entryKind = "call"
	answered entryKind = "result"
)

// A reply is what the model says, and the steps that it takes.
type reply struct {
	text          string
	steps         []*step
	input, output int
}

// readConversation reads Chat Completions and Messages alike.
func readConversation(body []byte) []entry {
	var entries []entry
	for _, message := range gjson.GetBytes(body, "messages").Array() {
		content, speech := message.Get("content"), prompted
		switch message.Get("role").Str {
		case "system":
			continue
		case "tool":
			entries = append(entries, entry{answered, message.Get("tool_call_id").Str, content.Str})
			continue
		case "assistant":
			speech = said
		}
		for _, block := range content.Array() {
			switch block.Get("type").Str {
			case "tool_use":
				entries = append(entries, entry{kind: called, id: block.Get("id").Str})
			case "tool_result":
				result := block.Get("content")
				entries = append(entries, entry{answered, block.Get("tool_use_id").Str, result.Str + result.Get("0.text").Str})
			default:
				entries = append(entries, entry{kind: speech, text: block.Str + block.Get("text").Str})
			}
		}
		for _, id := range message.Get("tool_calls.#.id").Array() {
			entries = append(entries, entry{kind: called, id: id.Str})
		}
	}
	return entries
}

// checkConversation refuses what a vendor would.
func checkConversation(entries []entry) error {
	var open []string
	last := said
	for _, e := range entries {
		switch at := slices.Index(open, e.id); {
		case e.kind == answered && at < 0:
			return fmt.Errorf("the result of %s answers no open call", e.id)
		case e.kind == answered:
			open = slices.Delete(open, at, at+1)
		case len(open) > 0 && (e.kind != called || last != called):
			return fmt.Errorf("call %s is not followed by its result", open[0])
		case e.kind == called:
			open = append(open, e.id)
		case e.text == "":
			return fmt.Errorf("a %s is empty", e.kind)
		}
		last = e.kind
	}
	if len(open) > 0 || last == said {
		return fmt.Errorf("it ends with the model's own %s, or leaves calls open: %v", last, open)
	}
	return nil
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func writeChat(w io.Writer, r reply) {
	send := func(delta object, finish, usage any) {
		fmt.Fprintf(w, "data: %s\n\n", encode(object{
			"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}, "usage": usage,
		}))
	}
	send(object{"role": "assistant", "content": r.text}, nil, nil)
	finish := "stop"
	for i, s := range r.steps {
		function := object{"name": s.tool, "arguments": encode(s.args)}
		send(object{"tool_calls": []object{{"index": i, "id": s.call, "type": "function", "function": function}}}, nil, nil)
		finish = "tool_calls"
	}
	send(object{}, finish, object{"prompt_tokens": r.input, "completion_tokens": r.output})
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func writeMessages(w io.Writer, r reply) {
	send := func(kind string, event object) {
		event["type"] = kind
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(event))
	}
	block := func(index int, start, delta object) {
		send("content_block_start", object{"index": index, "content_block": start})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
	}
	send("message_start", object{"message": object{"role": "assistant", "usage": object{"input_tokens": r.input}}})
	block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text})
	stop := "end_turn"
	for i, s := range r.steps {
		block(i+1, object{"type": "tool_use", "id": s.call, "name": s.tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(s.args)})
		stop = "tool_use"
	}
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": r.output}})
	send("message_stop", object{})
}
