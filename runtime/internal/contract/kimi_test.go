package contract

func init() {
	register("kimi", Profile{
		Runner:    "kimi",
		Program:   "kimi",
		LostToken: "session_0198c0de-0000-4000-8000-00000000dead",
		Shell:     func(command string) ToolCall { return ToolCall{"tool": "Bash", "command": command} },
		Read:      func(path string) ToolCall { return ToolCall{"tool": "Read", "path": path, "n_lines": 1} },
	})
}
