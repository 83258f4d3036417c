// Package pi is the runner for the pi coding agent, which it drives in RPC mode.
// pi has no approvals of its own, so an extension in the private folder adds
// them, and the host's tools.
package pi

import (
	"cmp"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/wire"
)

// keyVariable is read by the extension.
const keyVariable = "AGENTRT_API_KEY"

// Runner is the "pi" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "pi",
		Title: "pi",
		Kind:  hostabi.KindCLI,
		Features: []hostabi.Feature{
			hostabi.FeatureTools, hostabi.FeatureSteer, hostabi.FeatureInterrupt, hostabi.FeatureResume,
			hostabi.FeatureUsage, hostabi.FeatureQuota,
		},
		// pi has no web tool, and one that an extension adds is asked about.
		Guards: []hostabi.OperationKind{hostabi.OpShell, hostabi.OpRead, hostabi.OpWrite, hostabi.OpURL, hostabi.OpOther},
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv,
			hostabi.SettingCommand, hostabi.SettingMaxOutput, hostabi.SettingContextWindow,
		},
		Needs: map[hostabi.Setting][]hostabi.Setting{
			hostabi.SettingBaseURL:       {hostabi.SettingModel},
			hostabi.SettingAPIKeyEnv:     {hostabi.SettingModel},
			hostabi.SettingMaxOutput:     {hostabi.SettingBaseURL},
			hostabi.SettingContextWindow: {hostabi.SettingBaseURL},
		},
		Key: &hostabi.Key{Variables: []string{keyVariable}},
		Login: &hostabi.Login{
			Files: []string{".pi/agent/auth.json"}, Fix: "pi auth login PROVIDER",
			Writes: []string{"${PI_CODING_AGENT_DIR:-$HOME/.pi/agent}/"},
		},
		Wires: []hostabi.Wire{wire.Chat},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{
				Name: "pi", Install: "npm install -g @earendil-works/pi-coding-agent", VersionArgs: []string{"--version"}, Tested: "1.10.0",
			}},
			Inherit: []string{"PI_CODING_AGENT_DIR", "PI_PACKAGE_DIR"},
			Reads:   []string{"$PI_PACKAGE_DIR"},
			Files:   true,
		},
	},
	Open: openSession,
}

// unheard starts the lines that only repeat others, at length.
var unheard = []string{
	`{"type":"agent_end"`, `{"type":"turn_`, `{"type":"queue_update"`, `{"type":"tool_execution_update"`,
	`{"type":"message_start","message":{"role":"system"`, `{"type":"message_end","message":{"role":"system"`,
	`{"type":"message_start","message":{"role":"toolResult"`, `{"type":"message_end","message":{"role":"toolResult"`,
	`{"type":"message_start","message":{"role":"user"`,
}

// checkSettings returns why the settings do not fit together, and what to do.
func checkSettings(open hostabi.Open) (problem, hint string) {
	switch {
	case open.BaseURL != "" && open.Model == "":
		return "pi needs a model to go with base_url", "set model to one that the server has"
	case open.BaseURL != "":
	case open.HasKey && !strings.Contains(open.Model, "/"):
		return "pi cannot tell whose key this is", `set model to "provider/model", as listed by: pi --list-models`
	case open.ContextWindow != 0 || open.MaxOutput != 0:
		return "pi takes context_window and max_output only with base_url", "remove them, or set them in pi's own models.json"
	}
	return "", ""
}

// launch starts pi on a conversation, and returns the process.
func launch(host *sdk.Host, open hostabi.Open, conversation string) int {
	write := func(name string, content []byte) (path string) {
		host.Do(hostabi.WriteFile{Path: name, Body: content})
		return open.Private + "/" + name
	}
	// Other extensions could change a call after it was judged, and skills and
	// templates expand a prompt that starts with a slash.
	spawn := hostabi.Spawn{ID: host.NewID(), Drop: unheard, Args: []string{
		"--mode", "rpc", "--offline", "--no-approve", "--no-extensions", "--no-skills", "--no-prompt-templates",
		"--extension", write("agentrt.js", extension),
		"--append-system-prompt", write("instructions.md", open.Body),
		"--session-dir", open.Private + "/sessions", "--session-id", conversation,
	}}
	setup := sdk.Object{"tools": describeTools(open.Tools)}
	model := open.Model
	switch {
	case open.BaseURL != "":
		model = "agentrt/" + model
		setup["provider"] = describeServer(open)
	case open.HasKey:
		name, _, _ := strings.Cut(model, "/")
		setup["provider"] = sdk.Object{"id": name}
	}
	write("agentrt.json", sdk.JSON(setup))

	if setup["provider"] != nil {
		// In the user's own folder a stored login would win over the key.
		spawn.Args = append(spawn.Args, "--agent-dir", open.Private+"/agent")
	}
	if open.HasKey {
		spawn.Secrets = map[string]string{keyVariable: hostabi.SecretAPIKey}
	}
	if model != "" {
		spawn.Args = append(spawn.Args, "--model", model)
	}
	if open.Effort != "" {
		spawn.Args = append(spawn.Args, "--thinking", open.Effort)
	}
	host.Do(spawn)
	return spawn.ID
}

func describeTools(tools []hostabi.Tool) []sdk.Object {
	var described []sdk.Object
	for _, t := range tools {
		described = append(described, sdk.Object{"name": t.Name, "description": t.Description, "parameters": sdk.Raw(t.Schema)})
	}
	return described
}

// describeServer makes base_url a provider that speaks Chat Completions.
func describeServer(open hostabi.Open) sdk.Object {
	return sdk.Object{"id": "agentrt", "api": "openai-completions", "baseUrl": open.BaseURL, "models": []sdk.Object{{
		"id": open.Model, "name": open.Model, "input": []string{"text"}, "reasoning": open.Effort != "",
		"contextWindow": cmp.Or(open.ContextWindow, 128_000), "maxTokens": cmp.Or(open.MaxOutput, 16_384),
		"cost":   sdk.Object{"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0},
		"compat": sdk.Object{"supportsDeveloperRole": false},
	}}}
}
