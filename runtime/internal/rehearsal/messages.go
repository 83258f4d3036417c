package rehearsal

import (
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// messages is Anthropic's Messages format.
type messages struct{}

func (messages) format() Format { return Messages }

func (m messages) read(body gjson.Result, req *request) error {
	req.model = body.Get("model").String()
	req.stream = body.Get("stream").Bool()
	req.instruct(textOf(body.Get("system")))
	for _, t := range body.Get("tools").Array() {
		req.tools = append(req.tools, tool{name: t.Get("name").String()})
	}
	for i, message := range body.Get("messages").Array() {
		if err := m.readMessage(message, req); err != nil {
			return fmt.Errorf("messages.%d: %w", i, err)
		}
	}
	limit := body.Get("max_tokens")
	if !limit.Exists() {
		return errors.New("max_tokens is required")
	}
	req.maxOutput = limit.Int()
	return req.checkPairs(atOnce)
}

func (messages) readMessage(message gjson.Result, req *request) error {
	var speech entryKind
	role := message.Get("role").String()
	switch role {
	// Instructions have a field of their own. A system message among the others
	// holds a CLI's reminders, which other models get as user text.
	case "user", "system":
		speech = userText
	case "assistant":
		speech = modelText
	default:
		return fmt.Errorf("unknown role %q", role)
	}
	content := message.Get("content")
	if role != "system" && (content.String() == "" || content.IsArray() && !content.Get("0").Exists()) {
		return errors.New("all messages must have non-empty content")
	}
	if !content.IsArray() {
		req.add(entry{what: speech, text: content.String()})
		return nil
	}
	for _, block := range content.Array() {
		switch block.Get("type").String() {
		case "text":
			text := block.Get("text").String()
			if text == "" {
				return errors.New("text content blocks must be non-empty")
			}
			req.add(entry{what: speech, text: text})
		case "thinking":
			if block.Get("signature").String() != sign(block.Get("thinking").String()) {
				return errors.New("invalid `signature` in `thinking` block")
			}
			req.add(entry{what: speech})
		case "tool_use":
			input := block.Get("input")
			if !input.IsObject() {
				return errors.New("a tool_use block's input must be an object")
			}
			req.add(entry{what: toolCall, id: block.Get("id").String(), name: block.Get("name").String(), text: input.Raw})
		case "tool_result":
			req.add(entry{what: toolResult, id: block.Get("tool_use_id").String(), text: textOf(block.Get("content"))})
		default:
			req.add(entry{what: speech})
		}
	}
	return nil
}

func (m messages) whole(r *reply) object {
	content := []object{}
	if r.think != "" {
		content = append(content, object{"type": "thinking", "thinking": r.think, "signature": sign(r.think)})
	}
	if r.text != "" {
		content = append(content, object{"type": "text", "text": r.text})
	}
	for _, c := range r.calls {
		content = append(content, m.toolUse(c, c.object()))
	}
	return m.message(r, content, m.stopReason(r), r.usage)
}

func (m messages) stream(r *reply) []event {
	// The opening reports the input, and a first token of output that the closing
	// figure replaces.
	opening := r.usage
	opening.Output = min(1, opening.Output)
	events := []event{typed("message_start", object{"message": m.message(r, []object{}, nil, opening)}).reporting(opening)}

	index := 0
	delta := func(kind, field, text string) event {
		return typed("content_block_delta", object{"index": index, "delta": object{"type": kind, field: text}})
	}
	block := func(start object, p piece, kind, field, text string, last ...event) {
		events = append(events, typed("content_block_start", object{"index": index, "content_block": start}))
		for _, part := range pieces(text) {
			events = append(events, delta(kind, field, part).carrying(p))
		}
		events = append(events, last...)
		events = append(events, typed("content_block_stop", object{"index": index}))
		index++
	}
	if r.think != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""}, thoughtPiece, "thinking_delta", "thinking", r.think,
			delta("signature_delta", "signature", sign(r.think)))
	}
	if r.text != "" {
		block(object{"type": "text", "text": ""}, textPiece, "text_delta", "text", r.text)
	}
	for _, c := range r.calls {
		block(m.toolUse(c, object{}), callPiece, "input_json_delta", "partial_json", c.args)
	}
	return append(events,
		typed("ping", object{}),
		typed("message_delta", object{
			"delta": object{"stop_reason": m.stopReason(r), "stop_sequence": nil},
			"usage": m.usage(r.usage),
		}).reporting(r.usage),
		typed("message_stop", object{}))
}

func (m messages) message(r *reply, content []object, stopReason any, u Usage) object {
	return object{
		"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": r.model,
		"content": content, "stop_reason": stopReason, "stop_sequence": nil, "usage": m.usage(u),
	}
}

func (messages) toolUse(c invocation, input any) object {
	return object{"type": "tool_use", "id": "toolu_" + c.id, "name": c.name, "input": input}
}

func (messages) stopReason(r *reply) string {
	switch {
	case r.capped:
		return "max_tokens"
	case len(r.calls) > 0:
		return "tool_use"
	}
	return "end_turn"
}

func (messages) usage(u Usage) object {
	return object{
		"input_tokens": u.Input, "output_tokens": u.Output,
		"cache_read_input_tokens": u.CacheRead, "cache_creation_input_tokens": u.CacheWrite,
	}
}

func (messages) refuse(f *fault) (int, object) {
	e := f.in(anthropicErrors)
	return e.status, object{"type": "error", "error": object{"type": e.class, "message": e.message}}
}

func (m messages) interrupt(_ *reply, f *fault) event {
	_, body := m.refuse(f)
	return typed("error", body)
}
