package contract

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

var standIns = map[string]func(a *agent, args []string) int{}

// standIn returns a profile's Command for a program that cannot be installed.
// It runs main in a process of its own, with the runner's arguments, and main
// returns the exit code.
func standIn(name string, main func(a *agent, args []string) int) []string {
	standIns[name] = main
	self, err := os.Executable()
	if err != nil {
		panic(err)
	}
	return []string{self, "stand-in", name, modelURL}
}

// runStandIn does not return in a process that [standIn] started.
func runStandIn() {
	if args := os.Args; len(args) >= 4 && args[1] == "stand-in" {
		os.Exit(standIns[args[2]](&agent{url: args[3]}, args[4:]))
	}
}

// An agent is the least that a stand-in needs in order to be driven by the
// scripted model: a conversation, and the tool that [standInShell] calls.
type agent struct {
	url string

	Model, Effort string
	Messages      []any
	// Usage is the sum over its calls.
	Usage rehearsal.Usage
}

func standInShell(command string) ToolCall { return ToolCall{"tool": "shell", "command": command} }

// turn returns the agent's answer to a prompt. An error of the server's begins
// with its status.
func (a *agent) turn(prompt string) (string, error) {
	a.Messages = append(a.Messages, map[string]any{"role": "user", "content": prompt})
	for {
		message, err := a.call()
		if err != nil {
			return "", err
		}
		a.Messages = append(a.Messages, json.RawMessage(message.Raw))
		calls := message.Get("tool_calls").Array()
		if len(calls) == 0 {
			return message.Get("content").Str, nil
		}
		for _, call := range calls {
			out, err := exec.Command("sh", "-c", gjson.Get(call.Get("function.arguments").Str, "command").Str).CombinedOutput()
			if err != nil {
				out = fmt.Append(out, err)
			}
			a.Messages = append(a.Messages, map[string]any{"role": "tool", "tool_call_id": call.Get("id").Str, "content": string(out)})
		}
	}
}

func (a *agent) call() (message gjson.Result, err error) {
	request, err := json.Marshal(map[string]any{
		"model": a.Model, "reasoning_effort": a.Effort, "messages": a.Messages,
		"tools": json.RawMessage(`[{"type":"function","function":{"name":"shell"}}]`),
	})
	if err != nil {
		return message, err
	}
	response, err := http.Post(a.url+"/chat/completions", "application/json", bytes.NewReader(request))
	if err != nil {
		return message, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return message, err
	}
	if response.StatusCode != http.StatusOK {
		return message, fmt.Errorf("%s: %s", response.Status, body)
	}
	usage := gjson.GetBytes(body, "usage")
	cached := usage.Get("prompt_tokens_details.cached_tokens").Int()
	a.Usage.Input += usage.Get("prompt_tokens").Int() - cached
	a.Usage.CacheRead += cached
	a.Usage.Output += usage.Get("completion_tokens").Int()
	return gjson.GetBytes(body, "choices.0.message"), nil
}
