package rehearsal

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// chat is OpenAI's Chat Completions format.
type chat struct{}

func (chat) format() Format { return Chat }

func (chat) read(body gjson.Result, req *request) error {
	req.model = body.Get("model").String()
	req.stream = body.Get("stream").Bool()
	req.noUsage = req.stream && !body.Get("stream_options.include_usage").Bool()
	req.maxOutput = cmp.Or(body.Get("max_completion_tokens").Int(), body.Get("max_tokens").Int())
	for _, t := range body.Get("tools").Array() {
		req.tools = append(req.tools, tool{name: cmp.Or(t.Get("function.name").String(), t.Get("custom.name").String())})
	}
	for i, m := range body.Get("messages").Array() {
		text := textOf(m.Get("content"))
		switch role := m.Get("role").String(); role {
		case "system", "developer":
			req.instruct(text)
		case "user":
			req.add(entry{what: userText, text: text})
		case "tool":
			req.add(entry{what: toolResult, id: m.Get("tool_call_id").String(), text: text})
		case "assistant":
			req.add(entry{what: modelText, text: text})
			for _, c := range m.Get("tool_calls").Array() {
				args := c.Get("function.arguments")
				if args.IsObject() {
					return errors.New("a tool call's arguments must be a string, not an object")
				}
				req.add(entry{what: toolCall, id: c.Get("id").String(), name: c.Get("function.name").String(), text: args.String()})
			}
		default:
			return fmt.Errorf("messages[%d] has the unknown role %q", i, role)
		}
	}
	return req.checkPairs(atOnce)
}

func (c chat) whole(r *reply) object {
	message := object{"role": "assistant", "content": nil, "refusal": nil}
	if r.text != "" || len(r.calls) == 0 {
		message["content"] = r.text
	}
	if r.think != "" {
		message["reasoning_content"] = r.think
	}
	var calls []object
	for _, call := range r.calls {
		calls = append(calls, c.call(call, call.args))
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	return object{
		"id": "chatcmpl-" + r.id, "object": "chat.completion", "created": r.created, "model": r.model,
		"choices": []object{{"index": 0, "message": message, "logprobs": nil, "finish_reason": c.finish(r)}},
		"usage":   c.usage(r.usage),
	}
}

func (c chat) stream(r *reply) []event {
	chunk := func(choices []object, usage any) event {
		return event{data: encode(object{
			"id": "chatcmpl-" + r.id, "object": "chat.completion.chunk", "created": r.created, "model": r.model,
			"choices": choices, "usage": usage,
		})}
	}
	delta := func(delta object, finish any) event {
		return chunk([]object{{"index": 0, "delta": delta, "finish_reason": finish}}, nil)
	}

	events := []event{delta(object{"role": "assistant", "content": ""}, nil)}
	for _, p := range pieces(r.think) {
		events = append(events, delta(object{"reasoning_content": p}, nil).carrying(thoughtPiece))
	}
	for _, p := range pieces(r.text) {
		events = append(events, delta(object{"content": p}, nil).carrying(textPiece))
	}
	for i, call := range r.calls {
		opening := c.call(call, "")
		opening["index"] = i
		events = append(events, delta(object{"tool_calls": []object{opening}}, nil))
		for _, p := range pieces(call.args) {
			more := object{"index": i, "function": object{"arguments": p}}
			events = append(events, delta(object{"tool_calls": []object{more}}, nil).carrying(callPiece))
		}
	}
	events = append(events, delta(object{}, c.finish(r)))
	if !r.noUsage {
		events = append(events, chunk([]object{}, c.usage(r.usage)).reporting(r.usage))
	}
	return append(events, event{data: []byte("[DONE]")})
}

func (chat) call(c invocation, args string) object {
	return object{"id": "call_" + c.id, "type": "function", "function": object{"name": c.name, "arguments": args}}
}

func (chat) finish(r *reply) string {
	switch {
	case r.capped:
		return "length"
	case len(r.calls) > 0:
		return "tool_calls"
	}
	return "stop"
}

func (chat) usage(u Usage) object {
	return object{
		"prompt_tokens": u.prompt(), "completion_tokens": u.Output, "total_tokens": u.prompt() + u.Output,
		"prompt_tokens_details": object{"cached_tokens": u.CacheRead, "cache_write_tokens": u.CacheWrite},
	}
}

func (chat) refuse(f *fault) (int, object) {
	e := f.in(openAIErrors)
	return e.status, object{"error": object{"message": e.message, "type": e.class, "code": e.code, "param": nil}}
}

func (c chat) interrupt(_ *reply, f *fault) event {
	_, body := c.refuse(f)
	return event{data: encode(body)}
}
