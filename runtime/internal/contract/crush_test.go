package contract

func init() {
	register("crush", Profile{
		Runner: "crush", Program: "crush", HidesCalls: true,
		Shell: func(command string) ToolCall {
			return ToolCall{"tool": "bash", "command": command, "description": "Run it"}
		},
		SlowAside: "Generate a concise title",
		Home:      map[string]string{".local/share/crush/crush.json": `{"models":{"large":{"provider":"mine","model":"own"}}}`},
	})
}
