// Package grok is the runner for Grok Build, through its ACP mode.
package grok

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
	"github.com/agentrt/agentrt/sdk/wire"
)

// The key for a base_url has a variable of its own, since Grok would also send
// one that it finds in the other to xAI.
const keyVariable, serverKeyVariable = "XAI_API_KEY", "GROK_SERVER_API_KEY"

// Runner is the "grok" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "grok",
		Title: "Grok Build",
		Kind:  hostabi.KindCLI,
		Features: []hostabi.Feature{
			hostabi.FeatureTools, hostabi.FeatureSteer, hostabi.FeatureInterrupt, hostabi.FeatureResume,
			hostabi.FeatureUsage, hostabi.FeatureQuota,
		},
		Guards: []hostabi.OperationKind{hostabi.OpShell, hostabi.OpRead, hostabi.OpWrite, hostabi.OpURL, hostabi.OpOther},
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv, hostabi.SettingCommand,
		},
		Needs: map[hostabi.Setting][]hostabi.Setting{hostabi.SettingBaseURL: {hostabi.SettingModel}},
		Key:   &hostabi.Key{Env: keyVariable, Variables: []string{keyVariable, serverKeyVariable}},
		Login: &hostabi.Login{
			Files: []string{".grok/auth.json"}, Fix: "grok login",
			Writes: []string{"${GROK_HOME:-$HOME/.grok}/", "$GROK_AUTH_PATH"},
		},
		Wires: []hostabi.Wire{wire.Chat},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "grok", Install: "npm install -g @xai-official/grok", VersionArgs: []string{"--version"}, Tested: "1.0.41",
			}},
			Env:     append([]string{"GROK_HOME", "GROK_DISABLE_AUTOUPDATER", serverKeyVariable}, switchedOff...),
			Inherit: []string{"GROK_HOME", "GROK_AUTH_PATH"},
			Files:   true,
			MCP:     true,
		},
	},
	Open: acp.Open(profile),
}

func profile(open hostabi.Open) (acp.Profile, error) {
	return acp.Profile{
		Files:        files(open),
		Spawn:        spawn(open),
		Meta:         sdk.Object{"rules": open.Body, "agentProfile": agent(), "yoloMode": false, "autoMode": false},
		Mentions:     true,
		MaxPrompt:    12 << 10, // it skips an attachment of 5,000 tokens, line numbers included
		Tool:         tool,
		HostPrefixes: []string{"org__"},
		Denial:       acp.DenyInAnswer, // a bare rejection cancels the turn
		ReasonKey:    "followup_message",
		Steer:        "_x.ai/interject",
		Read:         read,
		UsagePerCall: true,
	}, nil
}
