package copilot

import "github.com/agentrt/agentrt/hostabi"

const (
	homeFolder         = "copilot/home"
	instructionsFolder = "copilot/instructions"
)

// withheld are the tools for sub-agents, the web, schedules and memories.
const withheld = "task,read_agent,list_agents,write_agent,web_fetch,web_search,manage_schedule,store_memory,vote_memory"

func files(open hostabi.Open) map[string][]byte {
	return map[string][]byte{
		instructionsFolder + "/.github/instructions/role.instructions.md": append([]byte("---\napplyTo: \"**\"\n---\n"), open.Body...),
	}
}

func spawn(open hostabi.Open) hostabi.Spawn {
	s := hostabi.Spawn{
		Args: []string{
			"--acp", "--no-auto-update", "--disable-client-telemetry", "--no-remote-export", "--no-experimental",
			"--disable-builtin-mcps", "--no-ask-user", "--excluded-tools=" + withheld,
			"--allow-tool=org", "--disallow-temp-dir", "--secret-env-vars=" + tokenVariable + "," + keyVariable,
		},
		Env: map[string]string{"COPILOT_CUSTOM_INSTRUCTIONS_DIRS": open.Private + "/" + instructionsFolder},
	}
	if open.Model != "" {
		s.Args = append(s.Args, "--model="+open.Model)
	}
	if open.Effort != "" {
		s.Args = append(s.Args, "--reasoning-effort="+open.Effort)
	}
	variable := tokenVariable
	if open.BaseURL != "" {
		variable = keyVariable
		s.Env["COPILOT_PROVIDER_BASE_URL"], s.Env["COPILOT_OFFLINE"] = open.BaseURL, "true"
	}
	if open.HasKey {
		s.Secrets = map[string]string{variable: hostabi.SecretAPIKey}
	}
	// The user's folder has the login, but also standing approvals and hooks.
	if open.HasKey || open.BaseURL != "" {
		s.Env["COPILOT_HOME"] = open.Private + "/" + homeFolder
	}
	return s
}
