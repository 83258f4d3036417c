// Package copilot is the runner for GitHub Copilot CLI, through its ACP mode.
package copilot

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
	"github.com/agentrt/agentrt/sdk/wire"
)

// The key is a GitHub token, unless it is for the server at a base_url.
const tokenVariable, keyVariable = "COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_API_KEY"

// Runner is the "copilot" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "copilot",
		Title: "GitHub Copilot CLI",
		Kind:  hostabi.KindCLI,
		Features: []hostabi.Feature{
			hostabi.FeatureTools, hostabi.FeatureInterrupt, hostabi.FeatureResume, hostabi.FeatureUsage, hostabi.FeatureQuota,
		},
		Guards:  []hostabi.OperationKind{hostabi.OpShell, hostabi.OpWrite, hostabi.OpURL, hostabi.OpOther},
		Unasked: "reads inside the workspace and, under your own login, what you have approved or trusted in it for good",
		// It runs their hooks even in a folder that it does not trust.
		Obeys: []string{".github/hooks/*.json"},
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv, hostabi.SettingCommand,
		},
		Needs: map[hostabi.Setting][]hostabi.Setting{hostabi.SettingBaseURL: {hostabi.SettingModel}},
		Key:   &hostabi.Key{Env: tokenVariable, Variables: []string{tokenVariable, keyVariable}},
		Login: &hostabi.Login{
			Fix:    "copilot login",
			Writes: []string{"${COPILOT_HOME:-$HOME/.copilot}/", "$HOME/Library/Keychains"},
		},
		Wires: []hostabi.Wire{wire.Chat},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "copilot", Install: "npm install -g @github/copilot", VersionArgs: []string{"--version"}, Tested: "1.0.102",
			}},
			Env:     []string{"COPILOT_HOME", "COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "COPILOT_OFFLINE", "COPILOT_PROVIDER_BASE_URL"},
			Inherit: []string{"COPILOT_HOME", "COPILOT_GH_HOST", "GH_HOST"},
			Writes:  []string{"$CACHES/copilot/"},
			Files:   true,
			MCP:     true,
		},
	},
	Open: acp.Open(profile),
}

func profile(open hostabi.Open) (acp.Profile, error) {
	f := &feed{tools: toolNames{}}
	return acp.Profile{
		Files:        files(open),
		Spawn:        spawn(open),
		Extensions:   sdk.Object{"github.com/copilot": sdk.Object{"events": events}},
		MaxPrompt:    200 << 10,
		Tool:         f.tools.describe,
		HostPrefixes: []string{"org/"},
		Read:         f.read,
		UsagePerCall: true,
	}, nil
}
