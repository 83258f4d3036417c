package rehearsal

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A reply is what the model says, in terms common to all formats.
type reply struct {
	id      string
	created int64
	model   string
	think   string
	text    string
	calls   []invocation
	capped  bool // it stopped at the output cap
	usage   Usage
	noUsage bool
}

// An invocation is a call of one of the request's tools.
type invocation struct {
	tool
	id   string
	args string // JSON unless the script says otherwise, or the tool takes free text
}

// reply is r's answer to req.
func (r *rule) reply(req *request, format Format) *reply {
	expand := r.expander(req.heard)
	out := &reply{
		id: newID(), created: time.Now().Unix(), model: req.model,
		think: expand(r.think), text: expand(r.say), noUsage: req.noUsage,
	}
	for _, c := range r.calls {
		out.calls = append(out.calls, invoke(req.tools, c.tool, tomlfile.MapStrings(c.args, expand)))
	}
	if r.fault.is(length) {
		out.stopEarly()
	}
	if r.usage != nil {
		out.usage = *r.usage
	} else {
		out.usage = Usage{Input: tokens(req.size), Output: tokens(out.size())}
		if req.maxOutput > 0 {
			out.usage.Output = min(out.usage.Output, req.maxOutput)
		}
	}
	if format == Gemini { // it has no figure for cache writes
		out.usage.Input += out.usage.CacheWrite
		out.usage.CacheWrite = 0
	}
	return out
}

// stopEarly drops the second half of the last tool call, or else of the text.
func (r *reply) stopEarly() {
	r.capped = true
	last := &r.text
	if len(r.calls) > 0 {
		last = &r.calls[len(r.calls)-1].args
	}
	runes := []rune(*last)
	*last = string(runes[:len(runes)/2])
}

func (r *reply) size() int {
	size := len(r.think) + len(r.text)
	for _, c := range r.calls {
		size += len(c.name) + len(c.args)
	}
	return size
}

// object is the arguments for a format that embeds them in its own JSON, and so
// has no way to send malformed ones.
func (c invocation) object() json.RawMessage {
	if strings.HasPrefix(strings.TrimSpace(c.args), "{") && json.Valid([]byte(c.args)) {
		return json.RawMessage(c.args)
	}
	return json.RawMessage("{}")
}

// tokens reckons four bytes to a token.
func tokens(bytes int) int64 { return int64(max(1, (bytes+3)/4)) }

// newID is random, so that ids differ from those of an earlier server.
func newID() string { return rand.Text() }

// sign depends on the thought alone, so any server can check the signature.
func sign(thought string) string {
	sum := sha256.Sum256([]byte(thought))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// pieces splits text in three for streaming, between characters.
func pieces(text string) []string {
	var parts []string
	for left := 3; text != ""; left-- {
		end := (len(text) + left - 1) / left
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	return parts
}
