package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
)

// readStream takes an event of the model's own stream.
func (s *session) readStream(line gjson.Result) {
	event := line.Get("event")
	switch event.Get("type").Str {
	case "content_block_delta":
		s.host.Do(hostabi.Text{Delta: true, Body: []byte(event.Get("delta.text").Str)})
	case "message_start":
		s.deliver(line)
		s.meter.begin(event.Get("message"))
	case "message_delta":
		s.meter.advance(event.Get("usage"))
		s.meter.reportFill()
	}
}

// readReply takes the finished blocks of a model's message.
func (s *session) readReply(line gjson.Result) {
	reply := line.Get("message")
	if reply.Get("model").Str == "<synthetic>" {
		// The CLI wrote this itself, to tell of an error that the result repeats.
		s.trouble.kind = line.Get("error").Str
		return
	}
	if reply.Get("id").Str != s.meter.call {
		// When a stream breaks, the CLI makes the call again without one.
		s.deliver(line)
		s.meter.begin(reply)
	}
	for _, block := range reply.Get("content").Array() {
		switch block.Get("type").Str {
		case "text":
			if text := block.Get("text").Str; text != "" {
				s.host.Do(hostabi.Text{Body: []byte(text)})
			}
		case "tool_use":
			if id, name := block.Get("id").Str, block.Get("name").Str; !s.isHostTool(name) {
				s.tools[id] = true
				s.host.Do(hostabi.ToolStarted{ToolCall: id, Name: name, Body: []byte(block.Get("input").Raw)})
			}
		}
	}
}

// readUser takes the results of tools, or the echo of a message.
func (s *session) readUser(line gjson.Result) {
	content := line.Get("message.content")
	if !content.IsArray() {
		s.held(line.Get("uuid").Str, line)
		return
	}
	for _, block := range content.Array() {
		if id := block.Get("tool_use_id").Str; s.tools[id] {
			delete(s.tools, id)
			s.host.Do(hostabi.ToolEnded{ToolCall: id, IsError: block.Get("is_error").Bool(), Body: []byte(textOf(block.Get("content")))})
		}
	}
}

// textOf flattens a tool's output. A block that is not text leaves its type.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var parts []string
	for _, block := range content.Array() {
		if kind := block.Get("type").Str; kind == "text" {
			parts = append(parts, block.Get("text").Str)
		} else {
			parts = append(parts, "["+kind+"]")
		}
	}
	return strings.Join(parts, "\n")
}
