package kimi

import (
	"cmp"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/acp"
)

// compaction is how the notices start that Kimi sends as the model's text.
var compaction = []string{"Compacting conversation context", "Compaction completed.\n", "Compaction cancelled.", "Compaction is blocked"}

// A watch follows one process, for what it leaves out of the protocol.
type watch struct {
	arguments arguments
	// failure is that of the latest request, unless the model has spoken since.
	failure *hostabi.Fail
}

func (w *watch) read(m acp.Message) acp.Reading {
	switch {
	case m.Stderr != "":
		// Kimi would sleep through any Retry-After without a word.
		if w.logged(m.Stderr); w.failure != nil && w.failure.Class == hostabi.FailRateLimit {
			return acp.Reading{Fail: w.failure}
		}
	case m.Result.Exists():
		return w.ended(m)
	}
	switch update := m.Params.Get("update"); update.Get("sessionUpdate").Str {
	case "agent_message_chunk":
		text := update.Get("content.text").Str
		for _, start := range compaction {
			if strings.HasPrefix(text, start) {
				return acp.Reading{Notice: text}
			}
		}
		w.failure = nil
	case "tool_call", "tool_call_update":
		w.failure = nil
		w.arguments.note(update)
		// Estimating each call as its tools end lets a budget stop a long turn.
		if status := update.Get("status").Str; m.Calls > 0 && (status == "completed" || status == "failed") {
			return acp.Reading{Usage: &hostabi.Usage{Unknown: true}}
		}
	}
	return acp.Reading{}
}

// logged reads a line from the log of Kimi's HTTP client.
func (w *watch) logged(line string) {
	if !strings.HasPrefix(line, "[log_") {
		return
	}
	if _, rest, ok := strings.Cut(line, " failed with status "); ok {
		status, _, _ := strings.Cut(rest, " ")
		w.failure = acp.Failure(0, "the model's server answered Kimi Code with status "+status)
	} else if strings.Contains(line, "] connection failed") || strings.Contains(line, "] connection timed out") {
		w.failure = &hostabi.Fail{Class: hostabi.FailUnreachable, Message: "Kimi Code cannot connect to the model's server"}
	} else if strings.Contains(line, " succeeded with status ") {
		w.failure = nil
	}
}

// ended reads the end of a prompt, which is "end_turn" even after a failure.
// Kimi takes an empty reply for an error, so no sound turn ends in silence.
func (w *watch) ended(m acp.Message) acp.Reading {
	failure := w.failure
	w.failure = nil
	clear(w.arguments)
	if m.Result.Get("stopReason").Str != "end_turn" || failure == nil && !m.Silent {
		return acp.Reading{}
	}
	return acp.Reading{Fail: cmp.Or(failure, &hostabi.Fail{
		Class: hostabi.FailTransient, Message: "Kimi Code ended the turn with no reply from the model, and gave no reason",
		Hint: "look in logs/kimi-code.log of its session's folder",
	})}
}
