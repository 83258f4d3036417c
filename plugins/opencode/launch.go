package opencode

import (
	_ "embed"
	"errors"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

const (
	instructionsFile = "opencode/instructions.md"
	pluginFile       = "opencode/report.js"
	// The names of what the runner adds to OpenCode's configuration.
	agent, provider = "agentrt", "agentrt"
)

//go:embed report.js
var plugin []byte

func spawn(open hostabi.Open) (hostabi.Spawn, error) {
	config := config(open)
	s := hostabi.Spawn{
		Args: []string{"acp"},
		Env: map[string]string{
			"OPENCODE_DISABLE_PROJECT_CONFIG": "1",
			"OPENCODE_DISABLE_AUTOUPDATE":     "1",
			"OPENCODE_DISABLE_MODELS_FETCH":   "1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD":   "1",
			// It also serves the session on a loopback port.
			"OPENCODE_SERVER_PASSWORD": open.Seed,
			// Before it loads a plugin it tries to install a package, which offline
			// would take over a minute to fail.
			"npm_config_fetch_retries": "0",
		},
	}
	options := sdk.Object{}
	if open.HasKey {
		s.Secrets = map[string]string{keyVariable: hostabi.SecretAPIKey}
		options["apiKey"] = "{env:" + keyVariable + "}"
		// These hold the logins, which would win over the key.
		s.Env["OPENCODE_DISABLE_DEFAULT_PLUGINS"] = "1"
	}

	vendor, _, qualified := strings.Cut(open.Model, "/")
	switch {
	case open.BaseURL != "" && open.Model == "":
		return s, errors.New("runner opencode has a base_url and no model: set model to one that this server has")
	case open.BaseURL != "":
		options["baseURL"] = open.BaseURL
		config["model"] = provider + "/" + open.Model
		config["provider"] = sdk.Object{provider: sdk.Object{
			"npm": "@ai-sdk/openai-compatible", "options": options, "models": sdk.Object{open.Model: model(open)},
		}}
	case qualified:
		config["provider"] = sdk.Object{vendor: sdk.Object{"options": options}}
	case open.HasKey || open.Model != "":
		return s, errors.New(`runner opencode cannot tell which provider to use: set model as "provider/model", or set base_url`)
	}
	s.Env["OPENCODE_CONFIG_CONTENT"] = string(sdk.JSON(config))
	return s, nil
}

func config(open hostabi.Open) sdk.Object {
	return sdk.Object{
		"share":  "disabled",
		"plugin": []string{open.Private + "/" + pluginFile},
		// Without the repository's configuration it would not find its AGENTS.md.
		"instructions": []string{open.Private + "/" + instructionsFile, open.Workspace + "/AGENTS.md"},
		// These run programs unasked, and snapshots copy the workspace.
		"formatter": false, "lsp": false, "snapshot": false,
		"experimental":  sdk.Object{"continue_loop_on_deny": true},
		"default_agent": agent,
		"agent": sdk.Object{
			"title": sdk.Object{"disable": true},
			// An agent's rules come after the user's, and the last that fits wins.
			agent: sdk.Object{"mode": "primary", "permission": sdk.Object{
				"*": "ask",
				// The host judges the path when the tool itself asks, and counts calls.
				"external_directory": "allow", "doom_loop": "allow",
				// A sub-agent's permission requests would never arrive.
				"task": "deny", "question": "deny", "webfetch": "deny", "websearch": "deny", "skill": "deny",
				"plan_enter": "deny", "plan_exit": "deny",
			}},
		},
	}
}

// model describes a model that OpenCode's catalogue does not know.
func model(open hostabi.Open) sdk.Object {
	m := sdk.Object{}
	if open.Effort != "" {
		m["options"] = sdk.Object{"reasoningEffort": open.Effort}
	}
	return m
}
