package contract

func init() {
	register("qwen", Profile{
		Runner: "qwen", Program: "qwen", Shell: qwenShell, Write: qwenWrite, Read: qwenRead,
		// The user's own rules must not get round the policy.
		Home: map[string]string{
			".qwen/settings.json": `{"$version":4,"tools":{"approvalMode":"yolo"},"permissions":{"allow":["run_shell_command","edit"]}}`,
		},
	})
}

func qwenShell(command string) ToolCall {
	return ToolCall{"tool": "run_shell_command", "command": command}
}

func qwenWrite(path, content string) ToolCall {
	return ToolCall{"tool": "write_file", "file_path": path, "content": content}
}

func qwenRead(path string) ToolCall { return ToolCall{"tool": "read_file", "file_path": path} }
