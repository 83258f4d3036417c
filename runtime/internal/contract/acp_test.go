package contract

// Qwen Code plays any ACP program, set up only as its user would.
func init() {
	register("acp", Profile{
		Runner: "acp", Program: "qwen", Shell: qwenShell, Write: qwenWrite, Read: qwenRead,
		Command: []string{
			"env", "QWEN_CODE_NO_RELAUNCH=true", "QWEN_CODE_LEGACY_MCP_BLOCKING=1",
			"qwen", "--acp", "--auth-type", "openai", "--model", "contract-model", "--approval-mode", "default",
		},
		Home: map[string]string{".qwen/settings.json": `{"$version":4,
			"memory":{"enableManagedAutoMemory":false,"enableManagedAutoDream":false,"enableAutoSkill":false},
			"ui":{"enableFollowupSuggestions":false},"privacy":{"usageStatisticsEnabled":false},
			"tools":{"toolSearch":{"enabled":false}},"model":{"generationConfig":{"maxRetries":0}}}`},
	})
}
