// Package gemini is the runner for Gemini CLI, through its ACP mode.
package gemini

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
	"github.com/agentrt/agentrt/sdk/wire"
)

const keyVariable = "GEMINI_API_KEY"

// Runner is the "gemini" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "gemini",
		Title: "Gemini CLI",
		Kind:  hostabi.KindCLI,
		// An interrupt would leave a tool call without its result, which the API refuses.
		Features: []hostabi.Feature{hostabi.FeatureTools, hostabi.FeatureResume, hostabi.FeatureQuota},
		Guards:   []hostabi.OperationKind{hostabi.OpShell, hostabi.OpRead, hostabi.OpWrite, hostabi.OpURL, hostabi.OpOther},
		Unasked:  "under your own login, your hooks",
		// It does so only after a slow start, when it has come to trust the folder.
		Obeys:    []string{".gemini/settings.json", ".gemini/.env"},
		Settings: []hostabi.Setting{hostabi.SettingModel, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv, hostabi.SettingCommand},
		Key:      &hostabi.Key{Env: keyVariable, Variables: []string{keyVariable}},
		Login: &hostabi.Login{
			Files: []string{".gemini/oauth_creds.json", ".gemini/google_accounts.json"}, Fix: "gemini, then /auth",
			Writes: []string{"${GEMINI_CLI_HOME:-$HOME}/.gemini/", "$HOME/Library/Keychains"},
			Reads:  []string{"$GOOGLE_APPLICATION_CREDENTIALS"},
			// Only a setting in its home keeps it from this, and BASH_ENV there would run a file.
			Obeys: []string{".env"},
		},
		Wires:      []hostabi.Wire{wire.Gemini},
		GatewayURL: "https://generativelanguage.googleapis.com",
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "gemini", Install: "npm install -g @google/gemini-cli", VersionArgs: []string{"--version"}, Tested: "0.61.0",
			}},
			Env: []string{
				"GEMINI_CLI_HOME", "GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_CLI_NO_RELAUNCH", "GEMINI_TELEMETRY_ENABLED", "GEMINI_SANDBOX",
				"GEMINI_PTY_INFO", "GOOGLE_GEMINI_BASE_URL", keyVariable,
			},
			Inherit: []string{"GEMINI_CLI_HOME", "GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION", "GOOGLE_APPLICATION_CREDENTIALS"},
			Files:   true,
			MCP:     true,
		},
	},
	Open: acp.Open(profile),
}

// resumePadding keeps a resumed conversation whole. Loading one first starts an
// empty one, in a file named for the minute and the id's first eight characters,
// which overwrites the real one or gets it cleaned up too. The search for the
// real one ignores leading spaces.
const resumePadding = "        "

func profile(open hostabi.Open) (acp.Profile, error) {
	spawn, files := launch(open)
	return acp.Profile{
		Files:        files,
		Spawn:        spawn,
		Resume:       resumePadding + open.Resume,
		Retell:       retell,
		Preface:      open.Body,
		Tool:         tool,
		HostPrefixes: []string{"mcp_org_"},
		Read:         read,
		Preamble:     11_000,
	}, nil
}

// retell is needed because a loaded conversation holds every tool's result
// twice, which the API refuses.
func retell(update gjson.Result) string {
	switch kind, text := update.Get("sessionUpdate").Str, update.Get("content.text").Str; {
	case strings.HasPrefix(text, "<session_context>"), strings.HasPrefix(text, "[Function "):
		return ""
	case kind == "user_message_chunk":
		return "You were told: " + text
	case kind == "agent_message_chunk":
		return "You said: " + text
	case kind == "tool_call":
		result := update.Get("content.0.content.text").Str + update.Get("content.0.path").Str
		return "You used " + update.Get("title").Str + " (" + update.Get("status").Str + "): " + result[:min(len(result), 2000)]
	}
	return ""
}

// tool makes do without arguments, which Gemini CLI never shows. It puts the
// tool's name before each call's id, and a command in the title.
func tool(call acp.ToolCall) acp.Tool {
	tool := call.Tool()
	tool.Name, _, _ = strings.Cut(call.ID, "__")
	tool.Input = string(sdk.JSON(sdk.Object{"title": call.Title}))
	if tool.Name == "run_shell_command" {
		tool.Input = string(sdk.JSON(sdk.Object{"command": call.Title}))
		tool.Operations = []hostabi.Operation{{Kind: hostabi.OpShell, Target: call.Title}}
	}
	return tool
}

func read(m acp.Message) acp.Reading {
	var reading acp.Reading
	// These figures count cached tokens as input, and leave out thinking.
	if count := m.Result.Get("_meta.quota.token_count"); count.Get("input_tokens").Int() > 0 {
		reading.Usage = &hostabi.Usage{Input: count.Get("input_tokens").Int(), Output: count.Get("output_tokens").Int(), Estimated: true}
	}
	switch {
	case m.Result.Get("stopReason").Str == "max_tokens":
		reading.Fail = &hostabi.Fail{Class: hostabi.FailOverflow, Message: "the conversation no longer fits the model's context"}
	case m.Error.Get("code").Int() == 500: // also its code for an error that has no status
		reading.Fail = acp.Failure(0, m.Error.Get("message").Str)
	}
	return reading
}
