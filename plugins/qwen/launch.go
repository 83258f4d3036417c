package qwen

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

const settingsFile = "settings.json"

func spawn(open hostabi.Open) hostabi.Spawn {
	s := hostabi.Spawn{
		Args: []string{"--acp", "--approval-mode", "default"},
		Env: map[string]string{
			// System settings override the user's and the repository's.
			"QWEN_CODE_SYSTEM_SETTINGS_PATH": open.Private + "/" + settingsFile,
			// A relaunch costs another process of 190 MB.
			"QWEN_CODE_NO_RELAUNCH": "true",
			// Otherwise the first model call lacks the host's tools.
			"QWEN_CODE_LEGACY_MCP_BLOCKING": "1",
		},
	}
	if open.Model != "" {
		s.Args = append(s.Args, "--model", open.Model)
	}
	if open.BaseURL != "" {
		s.Env["OPENAI_BASE_URL"] = open.BaseURL
	}
	switch {
	case open.HasKey:
		s.Secrets = map[string]string{keyVariable: hostabi.SecretAPIKey}
	case open.BaseURL != "":
		s.Env[keyVariable] = "none" // it does not start without one
	default:
		return s
	}
	s.Args = append(s.Args, "--auth-type", "openai")
	return s
}

func settings() sdk.Object {
	return sdk.Object{
		"general":     sdk.Object{"enableAutoUpdate": false},
		"privacy":     sdk.Object{"usageStatisticsEnabled": false},
		"telemetry":   sdk.Object{"enabled": false},
		"memory":      sdk.Object{"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false},
		"ui":          sdk.Object{"enableFollowupSuggestions": false},
		"tools":       sdk.Object{"toolSearch": sdk.Object{"enabled": false}},
		"model":       sdk.Object{"generationConfig": sdk.Object{"maxRetries": 0}},
		"permissions": sdk.Object{"ask": []string{"run_shell_command", "read_file", "edit", "write_file"}},
	}
}
