package rehearsal

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// gemini is Google's generateContent format, in which the path names the model
// and says whether to stream.
type gemini struct {
	model   string
	streams bool
}

func (gemini) format() Format { return Gemini }

func (g gemini) read(body gjson.Result, req *request) error {
	req.model, req.stream = g.model, g.streams
	req.maxOutput = body.Get("generationConfig.maxOutputTokens").Int()
	req.instruct(textOf(body.Get("systemInstruction.parts")))
	for _, group := range body.Get("tools").Array() {
		for _, t := range group.Get("functionDeclarations").Array() {
			req.tools = append(req.tools, tool{name: t.Get("name").String()})
		}
	}
	for i, content := range body.Get("contents").Array() {
		var speech entryKind
		switch role := content.Get("role").String(); role {
		case "user", "function", "":
			speech = userText
		case "model":
			speech = modelText
		default:
			return fmt.Errorf("contents[%d] has the unknown role %q", i, role)
		}
		g.readParts(content.Get("parts").Array(), speech, req)
	}
	return req.checkPairs(atOnce)
}

// readParts pairs calls and results by name, since ids are optional here and
// clients invent their own. Results may stand anywhere in their message, so they
// are read first.
func (gemini) readParts(parts []gjson.Result, speech entryKind, req *request) {
	for _, part := range parts {
		if result := part.Get("functionResponse"); result.Exists() {
			req.add(entry{what: toolResult, id: result.Get("name").String(), text: leaves(result.Get("response"))})
		}
	}
	for _, part := range parts {
		if call := part.Get("functionCall"); call.Exists() {
			name := call.Get("name").String()
			req.add(entry{what: toolCall, id: name, name: name, text: call.Get("args").Raw})
		} else if !part.Get("functionResponse").Exists() {
			req.add(entry{what: speech, text: part.Get("text").String()})
		}
	}
}

// leaves is the values in a result, a line each. Clients wrap a tool's output in
// an object, and a script should hear the same text as in other formats.
func leaves(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.String()
	}
	var lines []string
	value.ForEach(func(_, item gjson.Result) bool {
		lines = append(lines, leaves(item))
		return true
	})
	return strings.Join(lines, "\n")
}

// A part is one part of a Gemini reply.
type part struct {
	object
	piece piece
}

// parts never splits a tool call: Gemini sends those whole.
func (gemini) parts(r *reply, split func(string) []string) []part {
	var parts []part
	for _, p := range split(r.think) {
		parts = append(parts, part{object{"text": p, "thought": true}, thoughtPiece})
	}
	thoughts := len(parts)
	for _, p := range split(r.text) {
		parts = append(parts, part{object{"text": p}, textPiece})
	}
	calls := r.calls
	if r.capped && len(calls) > 0 {
		calls = calls[:len(calls)-1]
	}
	signed := thoughts
	if len(calls) > 0 {
		signed = len(parts)
	}
	for _, c := range calls {
		parts = append(parts, part{object{"functionCall": object{"id": c.id, "name": c.name, "args": c.object()}}, callPiece})
	}
	if len(parts) == thoughts {
		parts = append(parts, part{object{"text": ""}, noPiece})
	}
	// The signature rides on the first tool call, or else on the answer.
	if r.think != "" {
		parts[signed].object["thoughtSignature"] = sign(r.think)
	}
	return parts
}

func (g gemini) whole(r *reply) object {
	var parts []object
	for _, p := range g.parts(r, unsplit) {
		parts = append(parts, p.object)
	}
	return g.response(r, parts, true)
}

func unsplit(text string) []string {
	if text == "" {
		return nil
	}
	return []string{text}
}

func (g gemini) stream(r *reply) []event {
	parts := g.parts(r, pieces)
	var events []event
	for i, p := range parts {
		last := i == len(parts)-1
		events = append(events, event{data: encode(g.response(r, []object{p.object}, last)), piece: p.piece})
	}
	events[len(events)-1].usage = &r.usage
	return events
}

func (gemini) response(r *reply, parts []object, last bool) object {
	candidate := object{"index": 0, "content": object{"role": "model", "parts": parts}}
	response := object{"responseId": r.id, "modelVersion": r.model, "candidates": []object{candidate}}
	if !last {
		return response
	}
	candidate["finishReason"] = "STOP"
	if r.capped {
		candidate["finishReason"] = "MAX_TOKENS"
	}
	u := r.usage
	response["usageMetadata"] = object{
		"promptTokenCount": u.prompt(), "cachedContentTokenCount": u.CacheRead,
		"candidatesTokenCount": u.Output, "totalTokenCount": u.prompt() + u.Output,
	}
	return response
}

func (gemini) refuse(f *fault) (int, object) {
	const rpc = "type.googleapis.com/google.rpc."
	e := f.in(googleErrors)
	details := []object{}
	if e.code != "" {
		details = append(details, object{"@type": rpc + "QuotaFailure", "violations": []object{{"quotaId": e.code}}})
	}
	if f.retryAfter > 0 {
		details = append(details, object{"@type": rpc + "RetryInfo", "retryDelay": fmt.Sprintf("%gs", f.retryAfter.Seconds())})
	}
	return e.status, object{"error": object{"code": e.status, "message": e.message, "status": e.class, "details": details}}
}

func (g gemini) interrupt(_ *reply, f *fault) event {
	_, body := g.refuse(f)
	return event{data: encode(body)}
}
