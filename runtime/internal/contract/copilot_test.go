package contract

func init() {
	register("copilot", Profile{
		Runner:  "copilot",
		Program: "copilot",
		Model:   "claude-sonnet-4.6", // It takes an effort only for a model that it knows.
		Shell: func(command string) ToolCall {
			return ToolCall{"tool": "bash", "command": command, "description": "org/org_send"}
		},
		Write: func(path, content string) ToolCall {
			return ToolCall{"tool": "create", "path": path, "file_text": content}
		},
		Read: func(path string) ToolCall { return ToolCall{"tool": "view", "path": path, "view_range": []int{1, 1}} },
	})
}
