// Package qwen is the runner for Qwen Code, through its ACP mode.
package qwen

import (
	"errors"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
	"github.com/agentrt/agentrt/sdk/wire"
)

const keyVariable = "OPENAI_API_KEY"

// Runner is the "qwen" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "qwen",
		Title: "Qwen Code",
		Kind:  hostabi.KindCLI,
		Features: []hostabi.Feature{
			hostabi.FeatureTools, hostabi.FeatureSteer, hostabi.FeatureInterrupt, hostabi.FeatureResume,
			hostabi.FeatureUsage, hostabi.FeatureQuota, hostabi.FeatureWeb,
		},
		Guards: []hostabi.OperationKind{hostabi.OpShell, hostabi.OpRead, hostabi.OpWrite, hostabi.OpURL, hostabi.OpOther},
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv, hostabi.SettingCommand,
			hostabi.SettingContextWindow,
		},
		Needs: map[hostabi.Setting][]hostabi.Setting{hostabi.SettingBaseURL: {hostabi.SettingModel}},
		Key:   &hostabi.Key{Env: keyVariable, Variables: []string{keyVariable}},
		Login: &hostabi.Login{
			Fix:    "qwen, then /auth",
			Writes: []string{"${QWEN_HOME:-$HOME/.qwen}/"},
		},
		Wires: []hostabi.Wire{wire.Chat},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "qwen", Install: "npm install -g @qwen-code/qwen-code", VersionArgs: []string{"--version"}, Tested: "0.24.4",
			}},
			Env: []string{
				"QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_TRUSTED_FOLDERS_PATH", "QWEN_SYSTEM_IDENTITY_MD",
				"QWEN_CODE_NO_RELAUNCH", "QWEN_CODE_LEGACY_MCP_BLOCKING", "QWEN_CODE_DISABLE_PRECONNECT",
				"OPENAI_LOG", "OPENAI_BASE_URL", keyVariable, homeVariable,
			},
			Inherit: []string{homeVariable},
			Files:   true,
			MCP:     true,
		},
	},
	Open: acp.Open(profile),
}

func profile(open hostabi.Open) (acp.Profile, error) {
	if open.BaseURL != "" && open.Model == "" {
		return acp.Profile{}, errors.New("runner qwen has a base_url and no model: set model to one that this server has")
	}
	return acp.Profile{
		Files:        files(open),
		Spawn:        spawn(open),
		MaxPrompt:    200 << 10,
		Tool:         tool,
		HostPrefixes: []string{"mcp__org__"},
		Poll:         "craft/drainMidTurnQueue",
		PollResult:   drained,
		Read:         read,
		UsagePerCall: true,
	}, nil
}

// drained joins the texts, since Qwen Code takes only ten at a time.
func drained(texts []string) sdk.Object {
	if len(texts) > 1 {
		texts = []string{strings.Join(texts, "\n\n")}
	}
	return sdk.Object{"messages": texts, "hasQueuedPrompt": false}
}

func tool(call acp.ToolCall) acp.Tool {
	tool := call.Tool()
	tool.Name = call.First.Get("_meta.toolName").Str
	tool.Harmless = tool.Name == "todo_write"
	return tool
}

func read(m acp.Message) acp.Reading {
	switch detail := m.Error.Get("data.details").Str; {
	case strings.Contains(m.Stderr, "] connection failed"):
		return acp.Reading{Fail: &hostabi.Fail{Class: hostabi.FailUnreachable, Message: "Qwen Code cannot connect to the model's server"}}
	case strings.HasPrefix(detail, "Context is too large"):
		return acp.Reading{Fail: &hostabi.Fail{Class: hostabi.FailOverflow, Message: detail}}
	}
	usage := m.Params.Get("update._meta.usage")
	if !usage.Exists() {
		return acp.Reading{}
	}
	input, cached, output := usage.Get("inputTokens").Int(), usage.Get("cachedReadTokens").Int(), usage.Get("outputTokens").Int()
	return acp.Reading{
		Usage: &hostabi.Usage{Input: max(input-cached, 0), CacheRead: cached, Output: output, Unknown: input+output == 0},
		Fill:  &hostabi.ContextFill{Used: input + output},
	}
}
