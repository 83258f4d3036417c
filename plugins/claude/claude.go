// Package claude is the runner for Claude Code. It drives one process per
// session in the CLI's stream-json mode, and serves the host's tools over the
// same pipes.
package claude

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/wire"
)

const (
	install = "npm install -g @anthropic-ai/claude-code"
	signIn  = "claude auth login"
	tested  = "2.1.328"
)

// Runner is the "claude" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "claude",
		Title: "Claude Code",
		Kind:  hostabi.KindCLI,
		Features: []hostabi.Feature{
			hostabi.FeatureTools, hostabi.FeatureSteer, hostabi.FeatureInterrupt, hostabi.FeatureResume,
			hostabi.FeatureMove, hostabi.FeatureUsage, hostabi.FeatureCost, hostabi.FeatureQuota, hostabi.FeatureWeb,
		},
		Guards: []hostabi.OperationKind{hostabi.OpShell, hostabi.OpRead, hostabi.OpWrite, hostabi.OpURL, hostabi.OpOther},
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv,
			hostabi.SettingCommand, hostabi.SettingMaxOutput,
		},
		Key: &hostabi.Key{Env: keyVariable, Variables: []string{keyVariable}},
		Login: &hostabi.Login{
			Args: []string{"auth", "status"}, Fix: signIn,
			Writes: []string{"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/", "$HOME/Library/Keychains"},
			// It could not lock this file in the sandbox, so its agents would tear it.
			Reads: []string{"$HOME/.claude.json"},
		},
		Wires:      []hostabi.Wire{wire.Messages},
		GatewayURL: "https://api.anthropic.com",
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{Name: "claude", Install: install, VersionArgs: []string{"--version"}, Tested: tested}},
			Env:      grantedVariables(),
			Inherit:  []string{homeVariable, tokenVariable, "CLAUDE_CODE_GIT_BASH_PATH"},
			Files:    true,
		},
	},
	Open: open,
}
