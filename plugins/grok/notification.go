package grok

import (
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/acp"
)

// read takes in Grok's own notifications.
func read(m acp.Message) acp.Reading {
	if m.Method != "_x.ai/session_notification" {
		return acp.Reading{}
	}
	switch update := m.Params.Get("update"); update.Get("sessionUpdate").Str {
	case "response_completed":
		return used(update.Get("usage"))
	case "retry_state":
		return acp.Reading{Fail: retrying(update)}
	case "hook_execution":
		// Grok carries on as if a hook that failed had not been there.
		if run := update.Get(`runs.#(name=="` + askHook + `").status`); run.Get("status").Str == "failed" {
			return acp.Reading{Fail: &hostabi.Fail{
				Class: hostabi.FailCrash, Message: "Grok could not run the hook that makes it ask permission: " + run.Get("error").Str,
			}}
		}
	}
	return acp.Reading{}
}

func used(figures gjson.Result) acp.Reading {
	u := hostabi.Usage{
		Input: figures.Get("input_tokens").Int(), Output: figures.Get("output_tokens").Int(),
		CacheRead: figures.Get("cache_read_input_tokens").Int(), CacheWrite: figures.Get("cache_creation_input_tokens").Int(),
	}
	total := u.Input + u.CacheRead + u.CacheWrite + u.Output
	if total == 0 {
		return acp.Reading{Usage: &hostabi.Usage{Unknown: true}}
	}
	return acp.Reading{Usage: &u, Fill: &hostabi.ContextFill{Used: total}}
}

// retrying ends what would be minutes of attempts. The host takes over.
func retrying(state gjson.Result) *hostabi.Fail {
	if state.Get("type").Str != "retrying" {
		return nil
	}
	fail := acp.Failure(0, state.Get("reason").Str)
	if fail.Class == hostabi.FailTransient && state.Get("attempt").Int() < 3 {
		return nil
	}
	return fail
}
