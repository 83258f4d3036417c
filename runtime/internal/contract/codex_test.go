package contract

import (
	"fmt"
	"strings"
)

func init() {
	register("codex", codexProfile("gpt-5.5", codexDirect))
	register("codex-code-mode", codexProfile("gpt-6.1-sol", codexScripted))
}

// codexProfile takes a way to call a tool with its one argument.
func codexProfile(model string, call func(tool, key, value string) ToolCall) Profile {
	shell := func(command string) ToolCall { return call("exec_command", "cmd", command) }
	return Profile{
		Runner: "codex", Program: "codex", Model: model,
		Shell: shell,
		Read:  func(path string) ToolCall { return shell("head -c 400 " + path) },
		Write: func(path, content string) ToolCall {
			patch := fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", path, strings.TrimSpace(content))
			return call("apply_patch", "input", patch)
		},
		Home: map[string]string{".codex/config.toml": `approval_policy = "never"` + "\n"},
	}
}

func codexDirect(tool, key, value string) ToolCall { return ToolCall{"tool": tool, key: value} }

// codexScripted goes through exec, which only a model in code mode has. Codex
// would also take a direct call from such a model, though none makes one.
func codexScripted(tool, key, value string) ToolCall {
	argument := fmt.Sprintf("%q", value)
	if key != "input" {
		argument = fmt.Sprintf("{%s: %s}", key, argument)
	}
	return ToolCall{"tool": "exec", "input": fmt.Sprintf("text(await tools.%s(%s))", tool, argument)}
}
