// Package codex is the runner for OpenAI's Codex CLI. It drives one
// "codex app-server" process a session, with one thread in it, and offers the
// host's tools in band as dynamic tools.
package codex

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/wire"
)

const (
	keyVariable           = "OPENAI_API_KEY"
	homeVariable          = "CODEX_HOME"
	remoteControlVariable = "CODEX_INTERNAL_APP_SERVER_REMOTE_CONTROL_DISABLED"

	loginCommand  = "codex login"
	testedVersion = "0.169.0"
)

// Runner is the "codex" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "codex",
		Title: "Codex",
		Kind:  hostabi.KindCLI,
		Features: []hostabi.Feature{
			hostabi.FeatureTools, hostabi.FeatureSteer, hostabi.FeatureInterrupt, hostabi.FeatureResume,
			hostabi.FeatureMove, hostabi.FeatureUsage, hostabi.FeatureQuota,
		},
		// Codex reads files only by shell commands, and its web tools are off.
		Guards: []hostabi.OperationKind{hostabi.OpShell, hostabi.OpWrite, hostabi.OpURL},
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv,
			hostabi.SettingCommand, hostabi.SettingContextWindow,
		},
		Key: &hostabi.Key{Env: keyVariable, Variables: []string{keyVariable}},
		Login: &hostabi.Login{
			Args: []string{"login", "status"}, Fix: loginCommand,
			Writes: []string{"${CODEX_HOME:-$HOME/.codex}/", "$HOME/Library/Keychains"},
		},
		Wires:      []hostabi.Wire{wire.Responses},
		GatewayURL: vendorURL,
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "codex", Install: "npm install -g @openai/codex", VersionArgs: []string{"--version"}, Tested: testedVersion,
			}},
			Env: []string{homeVariable, remoteControlVariable},
			// The session bus leads to a login that is kept in the system's keyring.
			Inherit: []string{homeVariable, "CODEX_ACCESS_TOKEN", "CODEX_CA_CERTIFICATE", "DBUS_SESSION_BUS_ADDRESS"},
			Reads:   []string{"$CODEX_CA_CERTIFICATE"},
			Files:   true,
		},
	},
	Open: open,
}
