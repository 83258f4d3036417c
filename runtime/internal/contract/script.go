package contract

import (
	"bytes"
	"slices"

	"github.com/BurntSushi/toml"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// A reply is one [[reply]] of a script.
type reply struct {
	Heard   string         `toml:"heard,omitempty"`
	Matches string         `toml:"matches,omitempty"`
	Times   int            `toml:"times,omitzero"`
	Say     string         `toml:"say,omitempty"`
	Delay   string         `toml:"delay,omitempty"`
	Stall   string         `toml:"stall,omitempty"`
	Call    []ToolCall     `toml:"call,omitempty"`
	Error   map[string]any `toml:"error,omitempty"`
	Usage   map[string]int `toml:"usage,omitempty"`
}

func says(heard, text string) reply { return reply{Heard: heard, Say: text} }

func calls(heard string, call ToolCall) reply { return reply{Heard: heard, Call: []ToolCall{call}} }

// script starts the model. A request may hold an earlier prompt that was never
// answered, so the replies to later prompts come first.
func (t *trial) script(replies ...reply) {
	replies = append(replies, reply{Say: "Nothing to add."})
	if t.SlowAside != "" {
		replies = slices.Insert(replies, 0, reply{Heard: t.SlowAside, Say: "An aside.", Delay: "1s"})
	}
	for i := range replies {
		// The figures differ, so that a reply counted twice cannot make up for one
		// that was missed, and are small, so that no CLI compacts its conversation.
		if replies[i].Error == nil && !t.countsBytes {
			replies[i].Usage = map[string]int{"input": 100 << i, "output": 11 + i, "cache_read": 1000 + i, "cache_write": 30 + i}
		}
	}
	text, err := toml.Marshal(map[string]any{"reply": replies})
	check(err)
	script, err := rehearsal.Parse("script.toml", text)
	check(err)
	t.model, err = rehearsal.Start(script, rehearsal.ObserveStart(t.begun.add), rehearsal.Observe(t.finished.add))
	check(err)
	t.cleanups = append(t.cleanups, t.model.Close)
	t.baseURL = t.model.BaseURL(role)
}

// agentCalls leaves out a CLI's side requests, such as for a title, which offer
// no tools.
func agentCalls(calls []rehearsal.Call) []rehearsal.Call {
	return slices.DeleteFunc(slices.Clone(calls), func(c rehearsal.Call) bool { return len(c.Tools) == 0 })
}

// lastCall returns the agent's latest request.
func (t *trial) lastCall() rehearsal.Call {
	calls := agentCalls(t.begun.all())
	require(len(calls) > 0, "the model got no request that offers a tool")
	return calls[len(calls)-1]
}

func holds(call rehearsal.Call, text string) bool { return bytes.Contains(call.Body, []byte(text)) }

// anyHolds reports whether text, which JSON must not escape, is in a request.
func anyHolds(calls []rehearsal.Call, text string) bool {
	return slices.ContainsFunc(calls, func(c rehearsal.Call) bool { return holds(c, text) })
}
