package contract

func init() {
	register("gemini", Profile{
		Runner: "gemini", Program: "gemini", Model: "gemini-2.5-pro",
		Shell: func(command string) ToolCall { return ToolCall{"tool": "run_shell_command", "command": command} },
		Write: func(path, content string) ToolCall {
			return ToolCall{"tool": "write_file", "file_path": path, "content": content}
		},
		Home: map[string]string{".gemini/settings.json": `{"security":{"auth":{"selectedType":"oauth-personal"}}}`},
	})
}
