package copilot

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/acp"
)

// events are those of Copilot's own that tell what the protocol does not. It
// drops them when their reader falls behind, so the prompt's result is checked
// for usage and failures that they missed.
var events = []string{"assistant.usage", "model.call_failure", "tool.execution_start", "session.info", "session.warning", "session.error"}

// A feed follows the events of one process.
type feed struct {
	tools toolNames
	// reported is the usage so far. Like Copilot's totals, it starts at zero
	// also in a resumed conversation.
	reported hostabi.Usage
	// notice is one that Copilot is about to repeat as if the model had said it.
	notice string
	// failure is an error from which the turn has not recovered.
	failure *hostabi.Fail
	// chunk is the latest text since a model call ended.
	chunk string
}

func (f *feed) read(m acp.Message) acp.Reading {
	switch {
	case m.Method == "github.com/copilot/sessionEvent":
		return f.event(m.Params.Get("type").Str, m.Params.Get("data"))
	case m.Result.Exists():
		return f.result(m.Result)
	case m.Params.Get("update.sessionUpdate").Str != "agent_message_chunk":
		return acp.Reading{}
	}
	text := m.Params.Get("update.content.text").Str
	if f.notice != "" && strings.HasPrefix(text, f.notice) {
		f.notice = ""
		return acp.Reading{Notice: text}
	}
	f.chunk = text
	return acp.Reading{}
}

func (f *feed) event(kind string, data gjson.Result) acp.Reading {
	message := data.Get("message").Str
	switch kind {
	case "assistant.usage":
		f.failure, f.chunk = nil, ""
		return acp.Reading{Usage: f.charge(usage(data, "cacheReadTokens", "cacheWriteTokens"))}
	case "model.call_failure":
		// Copilot would wait these out, with no word of why.
		fail := failure(data, data.Get("errorMessage").Str)
		if fail.Class == hostabi.FailRateLimit || fail.Class == hostabi.FailUnreachable {
			return acp.Reading{Fail: fail}
		}
	case "tool.execution_start":
		f.tools.note(data)
	case "session.info":
		f.notice = "Info: " + message
	case "session.warning":
		f.notice = "Warning: " + message
	case "session.error":
		f.notice, f.failure = "Error: "+message, failure(data, message)
	}
	return acp.Reading{}
}

// result reads the end of a prompt, which is "end_turn" even after a failure.
func (f *feed) result(result gjson.Result) acp.Reading {
	total := usage(result.Get("usage"), "cachedReadTokens", "cachedWriteTokens")
	missed := hostabi.Usage{
		Input: max(total.Input-f.reported.Input, 0), Output: max(total.Output-f.reported.Output, 0),
		CacheRead: max(total.CacheRead-f.reported.CacheRead, 0), CacheWrite: max(total.CacheWrite-f.reported.CacheWrite, 0),
	}
	reading := acp.Reading{Fail: f.failure}
	if missed != (hostabi.Usage{}) {
		reading.Usage = f.charge(missed)
	}
	if message, ok := strings.CutPrefix(f.chunk, "Error: "); ok && f.failure == nil {
		reading.Fail = acp.Failure(0, message)
	}
	f.failure, f.chunk = nil, ""
	clear(f.tools)
	return reading
}

func (f *feed) charge(u hostabi.Usage) *hostabi.Usage {
	f.reported.Input += u.Input
	f.reported.CacheRead += u.CacheRead
	f.reported.CacheWrite += u.CacheWrite
	f.reported.Output += u.Output
	u.Unknown = u == hostabi.Usage{}
	return &u
}

// usage reads figures whose input includes the cache's, under the given keys.
func usage(figures gjson.Result, readKey, writeKey string) hostabi.Usage {
	read, written := figures.Get(readKey).Int(), figures.Get(writeKey).Int()
	return hostabi.Usage{
		Input: max(figures.Get("inputTokens").Int()-read-written, 0), CacheRead: read, CacheWrite: written,
		Output: figures.Get("outputTokens").Int(),
	}
}

// errorClasses has the types of error that need no HTTP status to be told apart.
var errorClasses = map[string]hostabi.FailureClass{
	"authentication": hostabi.FailAuth, "authorization": hostabi.FailAuth, "quota": hostabi.FailQuota,
	"rate_limit": hostabi.FailRateLimit, "context_limit": hostabi.FailOverflow,
}

func failure(data gjson.Result, message string) *hostabi.Fail {
	fail := acp.Failure(int(data.Get("statusCode").Int()), cmp.Or(message, "the model call failed"))
	fail.Class = cmp.Or(errorClasses[data.Get("errorType").Str], fail.Class)
	return fail
}
