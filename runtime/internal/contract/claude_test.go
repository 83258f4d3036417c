package contract

func init() {
	register("claude", Profile{
		Runner:  "claude",
		Program: "claude",
		Model:   "claude-sonnet-4-6",
		Shell:   func(command string) ToolCall { return ToolCall{"tool": "Bash", "command": command} },
		Write: func(path, content string) ToolCall {
			return ToolCall{"tool": "Write", "file_path": path, "content": content}
		},
		// Its Read tool refuses a line of a megabyte.
		Read: func(path string) ToolCall {
			return ToolCall{"tool": "Grep", "path": path, "pattern": ".{1,400}", "-o": true, "output_mode": "content", "head_limit": 3}
		},
		Home: map[string]string{".claude/settings.json": `{"permissions":{"allow":["Bash","Write"],"defaultMode":"acceptEdits"}}`},
	})
}
