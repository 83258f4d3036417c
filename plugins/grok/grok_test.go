package grok

import (
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/acp"
)

func notified(update string) acp.Reading {
	return read(acp.Message{Method: "_x.ai/session_notification", Params: gjson.Parse(`{"update":` + update + `}`)})
}

func called(name, input string) acp.Tool {
	return tool(acp.ToolCall{First: gjson.Parse(`{"_meta":{"x.ai/tool":{"name":"` + name + `"}}}`), Input: gjson.Parse(input)})
}

func TestOnlyUseToolTakesItsNameFromTheArguments(t *testing.T) {
	const input = `{"tool_name":"org__org_send","tool_input":{"to":"lead"}}`
	if got := called("use_tool", input); got.Name != "org__org_send" || got.Input != `{"to":"lead"}` {
		t.Errorf("use_tool reads as %+v", got)
	}
	if got := called("write", input); got.Name != "write" {
		t.Errorf("write reads as %+v", got)
	}
}

func TestAListingIsAReadOfItsFolder(t *testing.T) {
	got := called("list_dir", `{"target_directory":"docs"}`).Operations
	if want := []hostabi.Operation{{Kind: hostabi.OpRead, Target: "docs"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyTheAskingHooksFailureEndsTheSession(t *testing.T) {
	for hook, ends := range map[string]bool{askHook: true, "global/settings:pre_tool_use[0].hooks[0]": false} {
		got := notified(`{"sessionUpdate":"hook_execution","runs":[{"name":"` + hook + `","status":{"status":"failed"}}]}`)
		if (got.Fail != nil) != ends {
			t.Errorf("the failure of %s gives %+v", hook, got.Fail)
		}
	}
}

func TestAServerErrorIsRetriedOnlyBriefly(t *testing.T) {
	for attempt, ends := range map[string]bool{"2": false, "3": true} {
		got := notified(`{"sessionUpdate":"retry_state","type":"retrying","reason":"API error (status 503)","attempt":` + attempt + `}`)
		if (got.Fail != nil) != ends {
			t.Errorf("attempt %s gives %+v", attempt, got.Fail)
		}
	}
}

func TestTheKeyGoesToXAIOnlyWithoutABaseURL(t *testing.T) {
	if s := spawn(hostabi.Open{HasKey: true}); s.Secrets[keyVariable] == "" || s.Env["GROK_HOME"] == "" {
		t.Errorf("with xAI's key: %+v", s)
	}
	if s := spawn(hostabi.Open{HasKey: true, BaseURL: "http://127.0.0.1:1"}); s.Secrets[keyVariable] != "" {
		t.Errorf("with a server's key: %+v", s)
	}
	if s := spawn(hostabi.Open{}); s.Secrets != nil || s.Env["GROK_HOME"] != "" {
		t.Errorf("with a login: %+v", s)
	}
}
