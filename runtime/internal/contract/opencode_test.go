package contract

func init() {
	register("opencode", Profile{
		Runner: "opencode", Program: "opencode", LostToken: "ses_d538d56c5ffeRxJOh3HNjyuEcH",
		Shell: func(command string) ToolCall { return ToolCall{"tool": "bash", "command": command} },
		Write: func(path, content string) ToolCall {
			return ToolCall{"tool": "write", "filePath": path, "content": content}
		},
		Read: func(path string) ToolCall { return ToolCall{"tool": "read", "filePath": path} },
		// The user's own rules must not get round the policy.
		Home: map[string]string{
			".config/opencode/opencode.json": `{"$schema":"https://opencode.ai/config.json","permission":{"*":"allow","bash":"allow"}}`,
		},
	})
}
