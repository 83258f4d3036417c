package kimi

import (
	"strconv"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

const homeFolder = "kimi"

// settings withhold the tools for sub-agents, the web, questions and schedules.
const settings = `telemetry = false

[tools]
disabled = [
  "Agent", "AgentSwarm", "WebSearch", "FetchURL", "AskUserQuestion", "NotifyUser", "EnterPlanMode", "ExitPlanMode",
  "CronCreate", "CronDelete", "CronList", "CreateGoal", "GetGoal", "SetGoalBudget", "UpdateGoal",
]
`

func usesLogin(open hostabi.Open) bool { return !open.HasKey && open.BaseURL == "" }

func files(open hostabi.Open) map[string][]byte {
	config := []byte(settings)
	if open.Effort != "" { // the variable counts only for Moonshot's own service
		config = append(append(config, "[thinking]\neffort = "...), sdk.JSON(open.Effort)...)
	}
	return map[string][]byte{homeFolder + "/config.toml": config, homeFolder + "/AGENTS.md": open.Body}
}

func spawn(open hostabi.Open) hostabi.Spawn {
	s := hostabi.Spawn{
		Args: []string{"acp"},
		Env: map[string]string{
			"KIMI_DISABLE_TELEMETRY":          "1",
			"KIMI_CODE_NO_AUTO_UPDATE":        "1",
			"KIMI_DISABLE_CRON":               "1",
			"KIMI_LOOP_MAX_ATTEMPTS_PER_STEP": "3",
			// Only this log tells why a turn failed.
			"OPENAI_LOG": "info",
		},
		Stderr: true,
	}
	if open.Effort != "" {
		s.Env["KIMI_MODEL_THINKING_EFFORT"] = open.Effort
	}
	if usesLogin(open) {
		return s
	}
	s.Env["KIMI_CODE_HOME"], s.Env["KIMI_MODEL_NAME"] = open.Private+"/"+homeFolder, open.Model
	if open.ContextWindow != 0 {
		s.Env["KIMI_MODEL_MAX_CONTEXT_SIZE"] = strconv.Itoa(open.ContextWindow)
	}
	if open.BaseURL != "" {
		s.Env["KIMI_MODEL_PROVIDER_TYPE"], s.Env["KIMI_MODEL_BASE_URL"] = "openai", open.BaseURL
	}
	if open.HasKey {
		s.Secrets = map[string]string{keyVariable: hostabi.SecretAPIKey}
	} else {
		s.Env[keyVariable] = "none" // it does not start without one
	}
	return s
}
