package contract

import (
	"errors"
	"fmt"
	"io"
	"os"
)

func init() {
	register("command", Profile{Runner: "command", Command: standIn("command", ownProgram), Shell: standInShell, HidesCalls: true})
}

// ownProgram is what a user might write for the command runner.
func ownProgram(a *agent, _ []string) int {
	instructions, unread := os.ReadFile(os.Getenv("AGENTRT_INSTRUCTIONS_FILE"))
	prompt, err := io.ReadAll(os.Stdin)
	var answer string
	if err = errors.Join(unread, err); err == nil {
		a.Model, a.Effort = os.Getenv("AGENTRT_MODEL"), os.Getenv("AGENTRT_EFFORT")
		a.Messages = []any{map[string]any{"role": "system", "content": string(instructions)}}
		answer, err = a.turn(string(prompt))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	fmt.Println(answer)
	return 0
}
