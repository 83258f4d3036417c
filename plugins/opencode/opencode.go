// Package opencode is the runner for OpenCode, through its ACP mode.
package opencode

import (
	"cmp"
	"math"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
	"github.com/agentrt/agentrt/sdk/wire"
)

const keyVariable = "AGENTRT_OPENCODE_KEY"

// Runner is the "opencode" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "opencode",
		Title: "OpenCode",
		Kind:  hostabi.KindCLI,
		Features: []hostabi.Feature{
			hostabi.FeatureTools, hostabi.FeatureSteer, hostabi.FeatureInterrupt, hostabi.FeatureResume,
			hostabi.FeatureUsage, hostabi.FeatureQuota,
		},
		Guards: []hostabi.OperationKind{hostabi.OpShell, hostabi.OpRead, hostabi.OpWrite, hostabi.OpURL, hostabi.OpOther},
		// It loads their plugins even when it is told to ignore a project's configuration.
		Obeys: []string{"opencode.json*", ".opencode/opencode.json*", ".opencode/plugin/*.[jt]s", ".opencode/plugins/*.[jt]s"},
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv, hostabi.SettingCommand,
		},
		Needs: map[hostabi.Setting][]hostabi.Setting{
			hostabi.SettingBaseURL: {hostabi.SettingModel}, hostabi.SettingAPIKeyEnv: {hostabi.SettingModel},
		},
		Key:   &hostabi.Key{Variables: []string{keyVariable}},
		Login: &hostabi.Login{Files: []string{".local/share/opencode/auth.json"}, Fix: "opencode auth login"},
		Wires: []hostabi.Wire{wire.Chat},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "opencode", Install: "npm install -g opencode-ai", VersionArgs: []string{"--version"}, Tested: "1.18.33",
			}},
			Env: []string{
				"OPENCODE_CONFIG_CONTENT", "OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_DISABLE_AUTOUPDATE", "OPENCODE_DISABLE_MODELS_FETCH",
				"OPENCODE_DISABLE_LSP_DOWNLOAD", "OPENCODE_DISABLE_DEFAULT_PLUGINS", "OPENCODE_SERVER_PASSWORD", "npm_config_fetch_retries",
			},
			Inherit: []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"},
			Reads:   []string{"$OPENCODE_CONFIG", "$OPENCODE_CONFIG_DIR"},
			Writes:  []string{"$XDG_DATA_HOME/opencode/", "$XDG_CONFIG_HOME/opencode/", "$XDG_STATE_HOME/opencode/", "$XDG_CACHE_HOME/opencode/"},
			Files:   true,
			MCP:     true,
		},
	},
	Open: acp.Open(profile),
}

func profile(open hostabi.Open) (acp.Profile, error) {
	spawn, err := spawn(open)
	p := acp.Profile{
		Files:        map[string][]byte{instructionsFile: open.Body, pluginFile: plugin},
		Spawn:        spawn,
		Config:       map[string]string{"mode": agent},
		MaxPrompt:    200 << 10,
		Tool:         tool,
		HostPrefixes: []string{"org_"},
		Denial:       acp.DenyWithSteer,
		Steer:        "session/prompt",
		Read:         read,
	}
	if open.BaseURL == "" {
		// Asked for a model that it lacks, it would quietly take another.
		p.Config["model"], p.Config["thought_level"] = open.Model, open.Effort
	} else {
		p.Config["model"] = provider + "/" + open.Model
	}
	return p, err
}

// tool allows for a permission request that overtakes the call's arguments.
func tool(call acp.ToolCall) acp.Tool {
	tool := call.Tool()
	tool.Harmless = tool.Name == "todowrite"
	if call.Kind == "execute" {
		tool.Name, tool.Incomplete = "bash", len(tool.Operations) == 0
	} else {
		tool.Incomplete = !call.Input.Exists() && call.Last.Get("status").Str == "pending"
	}
	return tool
}

// read takes the notifications of report.js.
func read(m acp.Message) acp.Reading {
	switch m.Method {
	case "_agentrt/call":
		return acp.Reading{Called: true}
	case "_agentrt/usage":
		return acp.Reading{Usage: usage(m.Params)}
	case "_agentrt/error":
		fail := acp.Failure(int(m.Params.Get("status").Int()), cmp.Or(m.Params.Get("message").Str, "the model's server failed"))
		if m.Params.Get("limit").Exists() {
			fail.Class = hostabi.FailQuota
		}
		if fail.Class == hostabi.FailQuota || fail.Class == hostabi.FailRateLimit {
			fail.RetryAtUnix = (m.Params.Get("next").Int() + 999) / 1000
		}
		return acp.Reading{Fail: fail}
	}
	return acp.Reading{}
}

func usage(step gjson.Result) *hostabi.Usage {
	tokens := step.Get("tokens")
	u := &hostabi.Usage{
		Input:      tokens.Get("input").Int(),
		CacheRead:  tokens.Get("cache.read").Int(),
		CacheWrite: tokens.Get("cache.write").Int(),
		Output:     tokens.Get("output").Int() + tokens.Get("reasoning").Int(),
		NanoUSD:    int64(math.Round(step.Get("cost").Float() * 1e9)),
	}
	u.Unknown = *u == hostabi.Usage{}
	u.Priced = u.NanoUSD > 0 // it gives 0 for a price that it does not know
	return u
}
