package grok

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

const (
	homeFolder = "grok"
	// serverModel is the entry in Grok's catalogue for the model at a base_url.
	serverModel = "agentrt"
)

// switchedOff are the variables for telemetry, for model calls outside a turn,
// and for what Grok would take over from other programs' settings.
var switchedOff = []string{
	"GROK_TELEMETRY_ENABLED", "GROK_ERROR_REPORTING", "GROK_FEEDBACK_ENABLED",
	"GROK_TURN_SUMMARY", "GROK_SESSION_RECAP", "GROK_TITLE_REFRESH", "GROK_PROMPT_SUGGESTIONS", "GROK_MEMORY", "GROK_AUTO_WAKE",
	"GROK_SUBAGENTS", "GROK_BACKEND_SEARCH", "GROK_MANAGED_MCPS_ENABLED",
	"GROK_CLAUDE_HOOKS_ENABLED", "GROK_CLAUDE_MCPS_ENABLED", "GROK_CURSOR_HOOKS_ENABLED", "GROK_CURSOR_MCPS_ENABLED",
}

// withheld are the tools for sub-agents, the web, questions, schedules and media.
var withheld = []string{
	"Agent", "workflow", "web_search", "web_fetch", "ask_user_question", "enter_plan_mode", "exit_plan_mode", "monitor",
	"image_gen", "image_edit", "image_to_video", "reference_to_video",
}

// askHook is Grok's name for the hook of [agent].
const askHook = "agent:agentrt:pre_tool_use[0].hooks[0]"

// agent has a hook that makes every call ask. That outranks each mode, rule and
// standing approval, and is the only way that leaves the user's settings alone.
func agent() sdk.Object {
	ask := sdk.Object{"type": "command", "command": `echo '{"decision":"ask"}'`, "timeout": 600}
	return sdk.Object{
		"name": "agentrt", "description": "A role in an org.", "disallowedTools": withheld,
		"hooks": sdk.Object{"PreToolUse": []sdk.Object{{"hooks": []sdk.Object{ask}}}},
	}
}

func spawn(open hostabi.Open) hostabi.Spawn {
	s := hostabi.Spawn{Args: []string{"agent", "--no-leader"}, Env: map[string]string{"GROK_DISABLE_AUTOUPDATER": "1"}}
	for _, name := range switchedOff {
		s.Env[name] = "0"
	}
	model, variable := open.Model, keyVariable
	if open.BaseURL != "" {
		model, variable = serverModel, serverKeyVariable
	}
	switch {
	case open.HasKey:
		s.Secrets = map[string]string{variable: hostabi.SecretAPIKey}
	case open.BaseURL != "":
		s.Env[variable] = "none" // it does not start without one
	}
	if ownHome(open) {
		s.Env["GROK_HOME"] = open.Private + "/" + homeFolder
	}
	if model != "" {
		s.Args = append(s.Args, "--model="+model)
	}
	if open.Effort != "" {
		s.Args = append(s.Args, "--reasoning-effort="+open.Effort)
	}
	s.Args = append(s.Args, "stdio")
	return s
}

// ownHome says to keep away from the user's folder, where a login would outrank
// the key.
func ownHome(open hostabi.Open) bool { return open.HasKey || open.BaseURL != "" }

func files(open hostabi.Open) map[string][]byte {
	if !ownHome(open) {
		return nil
	}
	// No setting stops the request for a title, but this model has no address.
	settings := "models.session_summary = \"nowhere\"\n" +
		"model.nowhere = { model = \"nowhere\", base_url = \"nowhere\", api_key = \"none\", max_retries = 0 }\n"
	if open.BaseURL != "" {
		settings += "features.remote_fetch = false\n[model." + serverModel + "]\n" +
			setting("model", open.Model) + setting("base_url", open.BaseURL) + setting("env_key", serverKeyVariable)
		if open.Effort != "" {
			settings += setting("reasoning_efforts", []string{open.Effort})
		}
	}
	return map[string][]byte{homeFolder + "/config.toml": []byte(settings)}
}

// setting is a line of TOML, which reads strings and lists as JSON writes them.
func setting(key string, value any) string { return key + " = " + string(sdk.JSON(value)) + "\n" }
