// Package kimi is the runner for Kimi Code, through its ACP mode.
package kimi

import (
	"errors"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
	"github.com/agentrt/agentrt/sdk/wire"
)

const keyVariable = "KIMI_MODEL_API_KEY"

// Runner is the "kimi" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:     "kimi",
		Title:    "Kimi Code",
		Kind:     hostabi.KindCLI,
		Features: []hostabi.Feature{hostabi.FeatureTools, hostabi.FeatureInterrupt, hostabi.FeatureResume, hostabi.FeatureQuota},
		Guards:   []hostabi.OperationKind{hostabi.OpShell, hostabi.OpOther},
		Unasked:  "reads, writes inside a workspace that is in a git repository and, under your own login, its web and sub-agent tools",
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv, hostabi.SettingCommand,
			hostabi.SettingContextWindow,
		},
		Needs: map[hostabi.Setting][]hostabi.Setting{
			hostabi.SettingBaseURL:       {hostabi.SettingModel},
			hostabi.SettingAPIKeyEnv:     {hostabi.SettingModel},
			hostabi.SettingContextWindow: {hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv},
		},
		Key: &hostabi.Key{Env: "KIMI_API_KEY", Variables: []string{keyVariable}},
		Login: &hostabi.Login{
			Files: []string{".kimi-code/credentials"}, Fix: "kimi login",
			Writes: []string{"${KIMI_CODE_HOME:-$HOME/.kimi-code}/"},
		},
		Wires: []hostabi.Wire{wire.Chat},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "kimi", Install: "npm install -g @moonshot-ai/kimi-code", VersionArgs: []string{"--version"}, Tested: "2.1.0",
			}},
			Env: []string{
				"KIMI_DISABLE_TELEMETRY", "KIMI_CODE_NO_AUTO_UPDATE", "KIMI_DISABLE_CRON", "KIMI_LOOP_MAX_ATTEMPTS_PER_STEP", "OPENAI_LOG",
				"KIMI_CODE_HOME", "KIMI_MODEL_NAME", "KIMI_MODEL_THINKING_EFFORT", "KIMI_MODEL_MAX_CONTEXT_SIZE",
				"KIMI_MODEL_PROVIDER_TYPE", "KIMI_MODEL_BASE_URL", keyVariable,
			},
			Inherit: []string{"KIMI_CODE_HOME"},
			Files:   true,
			MCP:     true,
		},
	},
	Open: acp.Open(profile),
}

func profile(open hostabi.Open) (acp.Profile, error) {
	w := &watch{arguments: arguments{}}
	p := acp.Profile{
		Spawn:        spawn(open),
		Config:       map[string]string{"mode": "default"}, // the user's may approve everything
		MaxPrompt:    200 << 10,
		Tool:         w.arguments.describe,
		HostPrefixes: []string{"mcp__org__"},
		Read:         w.read,
		Preamble:     13_000,
	}
	switch login := usesLogin(open); {
	case login && open.ContextWindow != 0:
		return p, errors.New("runner kimi takes a login's context window from its own settings: remove context_window, or set api_key_env")
	case login:
		// It reads settings and instructions only from the folder that has the login.
		p.Config["model"], p.Preface = open.Model, open.Body
	case open.Model == "":
		return p, errors.New("runner kimi has a key or base_url and no model: set model to one that this server has")
	default:
		p.Files = files(open)
	}
	return p, nil
}
