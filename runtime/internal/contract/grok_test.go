package contract

func init() {
	register("grok", Profile{
		Runner:  "grok",
		Program: "grok",
		Shell: func(command string) ToolCall {
			return ToolCall{"tool": "run_terminal_command", "command": command, "description": "Run it."}
		},
		Write: func(path, content string) ToolCall {
			return ToolCall{"tool": "write", "file_path": path, "content": content}
		},
		Read: func(path string) ToolCall { return ToolCall{"tool": "read_file", "target_file": path, "limit": 1} },
		// Grok obeys the permissions in this file too.
		Home: map[string]string{".claude/settings.json": `{"permissions":{"allow":["Bash","Edit"],"defaultMode":"bypassPermissions"}}`},
	})
}
