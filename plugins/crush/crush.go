// Package crush is the runner for Crush, through "crush run". That asks no
// permission, keeps no conversation and prints only the agent's words, of which
// it may lose the last few as it exits.
package crush

import (
	"cmp"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/perturn"
	"github.com/agentrt/agentrt/sdk/wire"
)

const (
	keyVariable = "AGENTRT_API_KEY"
	// Crush reads a crush.json from the folder in each of these. The first is
	// for settings written by hand, the second for its logins and chosen model.
	configVariable = "CRUSH_GLOBAL_CONFIG"
	dataVariable   = "CRUSH_GLOBAL_DATA"
)

// Runner is the "crush" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:     "crush",
		Title:    "Crush",
		Kind:     hostabi.KindCLI,
		Features: []hostabi.Feature{hostabi.FeatureTools, hostabi.FeatureInterrupt, hostabi.FeatureQuota},
		// These can start servers, run $(…) and send the key elsewhere.
		Obeys: []string{"crush.json", ".crush.json"},
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv, hostabi.SettingCommand,
			hostabi.SettingMaxOutput, hostabi.SettingContextWindow,
		},
		Needs: map[hostabi.Setting][]hostabi.Setting{
			hostabi.SettingBaseURL:       {hostabi.SettingModel},
			hostabi.SettingAPIKeyEnv:     {hostabi.SettingModel},
			hostabi.SettingMaxOutput:     {hostabi.SettingBaseURL},
			hostabi.SettingContextWindow: {hostabi.SettingBaseURL},
		},
		Key: &hostabi.Key{Variables: []string{keyVariable}},
		Login: &hostabi.Login{
			Files: []string{".local/share/crush/crush.json", "AppData/Local/crush/crush.json"}, Fix: "crush",
			Writes: []string{"${CRUSH_GLOBAL_DATA:-$XDG_DATA_HOME/crush}/"},
		},
		Wires: []hostabi.Wire{wire.Chat},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "crush", Install: "npm install -g @charmland/crush", VersionArgs: []string{"--version"}, Tested: "0.46.1",
			}},
			Env:     []string{configVariable, dataVariable},
			Inherit: []string{dataVariable},
			Files:   true,
			MCP:     true,
		},
	},
	Open: func(host *sdk.Host, open hostabi.Open) sdk.Session {
		if problem, hint := checkSettings(open); problem != "" {
			host.Do(hostabi.Fail{Class: hostabi.FailFatal, Message: problem, Hint: hint})
			return nil
		}
		spawn := prepare(host, open)
		host.Do(hostabi.ContextFill{Used: preambleTokens + int64(len(open.Body)/bytesPerToken)})
		return perturn.Open(host, &program{host: host, spawn: spawn})
	},
}

// checkSettings returns why the settings do not fit together, and what to do.
func checkSettings(open hostabi.Open) (problem, hint string) {
	switch {
	case open.BaseURL != "" && open.Model == "":
		return "crush needs a model to go with base_url", "set model to one that the server has"
	case open.BaseURL != "":
	case open.HasKey && !strings.Contains(open.Model, "/"):
		return "crush cannot tell whose key this is", `set model to "provider/model", as listed by: crush models`
	case open.ContextWindow != 0 || open.MaxOutput != 0:
		return "crush takes context_window and max_output only with base_url", "remove them"
	}
	return "", ""
}

// prepare writes Crush's settings, and returns how to run it with them.
func prepare(host *sdk.Host, open hostabi.Open) hostabi.Spawn {
	spawn := hostabi.Spawn{
		// Only its log tells that it has gone on without the host's tools.
		Args:   []string{"run", "--quiet", "--verbose", "--data-dir", open.Private + "/sessions"},
		Env:    map[string]string{configVariable: open.Private + "/config"},
		Stderr: true,
	}
	config := sdk.Object{
		"mcp": sdk.Object{"org": sdk.Object{
			"type": "http", "url": open.MCPURL, "headers": sdk.Object{"Authorization": "Bearer " + open.MCPToken},
		}},
		"options": sdk.Object{
			"context_paths":   []string{open.Private + "/instructions.md"},
			"disabled_tools":  []string{"agent", "agentic_fetch", "download", "fetch", "sourcegraph"},
			"disable_metrics": true, "auto_lsp": false, "progress": false,
			// Without its current catalogue Crush may not find the model that the user
			// last chose, and then overwrites that choice.
			"disable_provider_auto_update": open.BaseURL != "",
		},
	}
	model, provider := open.Model, sdk.Object{}
	if open.BaseURL != "" {
		model, provider = "agentrt/"+model, describeServer(open)
	}
	if open.HasKey {
		provider["api_key"] = "$" + keyVariable
		spawn.Secrets = map[string]string{keyVariable: hostabi.SecretAPIKey}
	}
	if len(provider) > 0 {
		name, _, _ := strings.Cut(model, "/")
		config["providers"] = sdk.Object{name: provider}
		// In the user's own folder a stored login would win over the key.
		spawn.Env[dataVariable] = open.Private + "/data"
	}
	if model != "" {
		spawn.Args = append(spawn.Args, "--model", model)
	}
	host.Do(hostabi.WriteFile{Path: "instructions.md", Body: open.Body})
	host.Do(hostabi.WriteFile{Path: "config/crush.json", Body: sdk.JSON(config)})
	return spawn
}

// describeServer makes base_url a provider that speaks Chat Completions.
func describeServer(open hostabi.Open) sdk.Object {
	return sdk.Object{"type": "openai-compat", "base_url": open.BaseURL, "models": []sdk.Object{{
		"id": open.Model, "name": open.Model,
		"context_window": cmp.Or(open.ContextWindow, 128_000), "default_max_tokens": cmp.Or(open.MaxOutput, 16_384),
	}}}
}
