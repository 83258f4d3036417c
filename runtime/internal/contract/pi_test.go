package contract

func init() {
	register("pi", Profile{
		Runner: "pi", Program: "pi",
		Shell: func(command string) ToolCall { return ToolCall{"tool": "bash", "command": command} },
		// pi ignores an @ before a path, so the policy must not see one.
		Write: func(path, content string) ToolCall {
			return ToolCall{"tool": "write", "path": "@" + path, "content": content}
		},
		Home: map[string]string{".pi/agent/settings.json": `{"theme":"dark"}`},
	})
}
