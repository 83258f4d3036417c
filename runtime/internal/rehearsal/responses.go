package rehearsal

import (
	"errors"
	"fmt"
	"maps"

	"github.com/tidwall/gjson"
)

// responses is OpenAI's Responses format.
type responses struct{}

func (responses) format() Format { return Responses }

func (d responses) read(body gjson.Result, req *request) error {
	req.model = body.Get("model").String()
	req.stream = body.Get("stream").Bool()
	req.maxOutput = body.Get("max_output_tokens").Int()
	req.instruct(body.Get("instructions").String())
	d.readTools(body.Get("tools"), "", req)
	if body.Get("previous_response_id").String() != "" {
		return errors.New("the scripted model stores no responses; send the whole conversation in place of previous_response_id")
	}
	input := body.Get("input")
	if input.Type == gjson.String {
		req.add(entry{what: userText, text: input.Str})
		return nil
	}
	for i, item := range input.Array() {
		if err := d.readItem(item, req); err != nil {
			return fmt.Errorf("input[%d]: %w", i, err)
		}
	}
	return req.checkPairs(sometime)
}

func (d responses) readTools(list gjson.Result, namespace string, req *request) {
	for _, t := range list.Array() {
		switch kind, name := t.Get("type").String(), t.Get("name").String(); kind {
		case "namespace":
			d.readTools(t.Get("tools"), name, req)
		case "function", "custom":
			req.tools = append(req.tools, tool{
				name: name, namespace: namespace, freeText: kind == "custom", description: t.Get("description").String(),
			})
		}
	}
}

func (d responses) readItem(item gjson.Result, req *request) error {
	id, name := item.Get("call_id").String(), item.Get("name").String()
	switch item.Get("type").String() {
	case "additional_tools":
		d.readTools(item.Get("tools"), "", req)
	case "reasoning":
		req.add(entry{what: modelText})
	case "function_call":
		req.add(entry{what: toolCall, id: id, name: name, text: item.Get("arguments").String()})
	case "custom_tool_call":
		req.add(entry{what: toolCall, id: id, name: name, text: item.Get("input").String()})
	case "function_call_output", "custom_tool_call_output":
		req.add(entry{what: toolResult, id: id, text: textOf(item.Get("output"))})
	case "message", "":
		text := textOf(item.Get("content"))
		switch role := item.Get("role").String(); role {
		case "system", "developer":
			req.instruct(text)
		case "user":
			req.add(entry{what: userText, text: text})
		case "assistant":
			req.add(entry{what: modelText, text: text})
		default:
			return fmt.Errorf("unknown role %q", role)
		}
	}
	return nil
}

// An output is one item of a response, and what it takes to stream it.
type output struct {
	item  object // when finished
	blank object // the fields that differ when it is announced
	piece piece

	// The events that carry text are named after it: stem.delta, then stem.done,
	// which has all of it in field.
	stem, field, text string

	// In a message or a thought the text sits in a part, which has events of its
	// own, and an index.
	partStem, partIndex string
	part                object
}

func (responses) outputs(r *reply) []output {
	var outputs []output
	if r.think != "" {
		part := object{"type": "summary_text", "text": r.think}
		outputs = append(outputs, output{
			item:  object{"type": "reasoning", "id": "rs_" + r.id, "summary": []object{part}, "encrypted_content": sign(r.think)},
			blank: object{"summary": []object{}, "encrypted_content": nil},
			piece: thoughtPiece, stem: "reasoning_summary_text", field: "text", text: r.think,
			partStem: "reasoning_summary_part", partIndex: "summary_index", part: part,
		})
	}
	if r.text != "" {
		part := object{"type": "output_text", "text": r.text, "annotations": []object{}}
		outputs = append(outputs, output{
			item:  object{"type": "message", "id": "msg_" + r.id, "role": "assistant", "status": "completed", "content": []object{part}},
			blank: object{"status": "in_progress", "content": []object{}},
			piece: textPiece, stem: "output_text", field: "text", text: r.text,
			partStem: "content_part", partIndex: "content_index", part: part,
		})
	}
	for _, c := range r.calls {
		kind, prefix, field := "function_call", "fc_", "arguments"
		if c.freeText {
			kind, prefix, field = "custom_tool_call", "ctc_", "input"
		}
		item := object{"type": kind, "id": prefix + c.id, "call_id": "call_" + c.id, "name": c.name, "status": "completed", field: c.args}
		if c.namespace != "" {
			item["namespace"] = c.namespace
		}
		outputs = append(outputs, output{
			item: item, blank: object{"status": "in_progress", field: ""},
			piece: callPiece, stem: kind + "_" + field, field: field, text: c.args,
		})
	}
	if r.capped && len(outputs) > 0 {
		outputs[len(outputs)-1].item["status"] = "incomplete"
	}
	return outputs
}

func (responses) response(r *reply, status string) object {
	return object{
		"id": "resp_" + r.id, "object": "response", "created_at": r.created, "model": r.model,
		"status": status, "output": []object{}, "error": nil, "incomplete_details": nil, "usage": nil,
	}
}

func (d responses) whole(r *reply) object {
	items := []object{}
	for _, o := range d.outputs(r) {
		items = append(items, o.item)
	}
	u := r.usage
	response := with(d.response(r, "completed"), object{"output": items, "usage": object{
		"input_tokens": u.prompt(), "output_tokens": u.Output, "total_tokens": u.prompt() + u.Output,
		"input_tokens_details":  object{"cached_tokens": u.CacheRead, "cache_write_tokens": u.CacheWrite},
		"output_tokens_details": object{"reasoning_tokens": 0},
	}})
	if r.capped {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return response
}

func (d responses) stream(r *reply) []event {
	var events []event
	add := func(name string, data object) *event {
		events = append(events, typed("response."+name, with(data, object{"sequence_number": len(events)})))
		return &events[len(events)-1]
	}
	add("created", object{"response": d.response(r, "in_progress")})
	for i, o := range d.outputs(r) {
		place := object{"item_id": o.item["id"], "output_index": i}
		add("output_item.added", object{"output_index": i, "item": with(o.item, o.blank)})
		if o.part != nil {
			place[o.partIndex] = 0
			add(o.partStem+".added", with(place, object{"part": with(o.part, object{"text": ""})}))
		}
		for _, p := range pieces(o.text) {
			add(o.stem+".delta", with(place, object{"delta": p})).piece = o.piece
		}
		add(o.stem+".done", with(place, object{o.field: o.text}))
		if o.part != nil {
			add(o.partStem+".done", with(place, object{"part": o.part}))
		}
		add("output_item.done", object{"output_index": i, "item": o.item})
	}
	ending := "completed"
	if r.capped {
		ending = "incomplete"
	}
	add(ending, object{"response": d.whole(r)}).usage = &r.usage
	return events
}

func (responses) refuse(f *fault) (int, object) { return chat{}.refuse(f) }

func (d responses) interrupt(r *reply, f *fault) event {
	e := f.in(openAIErrors)
	if f.retryAfter > 0 { // the headers have gone, so OpenAI says it in words
		e.message += fmt.Sprintf(" Please try again in %gs.", f.retryAfter.Seconds())
	}
	return typed("response.failed", object{
		"sequence_number": breakPoint(d.stream(r)),
		"response":        with(d.response(r, "failed"), object{"error": object{"code": e.code, "message": e.message}}),
	})
}

// with is a copy of base that has the fields of more.
func with(base, more object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, more)
	return merged
}
