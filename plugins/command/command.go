// Package command is the runner for any program that reads a prompt on stdin
// and prints its answer.
package command

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/perturn"
)

const (
	instructionsFile = "instructions.md"
	// toolName reports the running program as a tool, so that tool_stall bounds it.
	toolName = "command"
)

// Runner is the "command" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:     "command",
		Title:    "Any program",
		Kind:     hostabi.KindCLI,
		Features: []hostabi.Feature{hostabi.FeatureInterrupt},
		Settings: []hostabi.Setting{hostabi.SettingCommand, hostabi.SettingModel, hostabi.SettingEffort},
		Requires: []hostabi.Setting{hostabi.SettingCommand},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{}},
			Env:      []string{"AGENTRT_ROLE", "AGENTRT_MODEL", "AGENTRT_EFFORT", "AGENTRT_INSTRUCTIONS_FILE"},
			Files:    true,
		},
	},
	Open: func(host *sdk.Host, open hostabi.Open) sdk.Session {
		host.Do(hostabi.WriteFile{Path: instructionsFile, Body: open.Body})
		return perturn.Open(host, &program{host: host, env: map[string]string{
			"AGENTRT_ROLE":              open.Role,
			"AGENTRT_MODEL":             open.Model,
			"AGENTRT_EFFORT":            open.Effort,
			"AGENTRT_INSTRUCTIONS_FILE": open.Private + "/" + instructionsFile,
		}})
	},
}

type program struct {
	host   *sdk.Host
	env    map[string]string
	call   string
	stdout perturn.Output
}

func (p *program) Start(prompt hostabi.Prompt) (hostabi.Spawn, []byte) {
	p.call = p.host.NewUUID()
	p.host.Do(hostabi.Delivered{Prompt: prompt.ID})
	p.host.Do(hostabi.ToolStarted{ToolCall: p.call, Name: toolName, Body: []byte("{}")})
	return hostabi.Spawn{Env: p.env}, prompt.Body
}

func (p *program) Line(line hostabi.Line) { p.stdout.Add(line) }

func (p *program) Exit(exit hostabi.Exit) hostabi.Action {
	failed := exit.Code != 0
	p.host.Do(hostabi.ToolEnded{ToolCall: p.call, IsError: failed, Body: exit.Body})
	stdout := p.stdout.Take()
	if !failed {
		return hostabi.TurnEnded{Body: stdout}
	}
	cause := "the program ended with " + sdk.Cause(exit)
	if len(stdout) > 0 {
		cause += "\n\nIts output:\n" + string(stdout)
	}
	return hostabi.TurnEnded{Reason: hostabi.TurnFailed, Body: []byte(cause)}
}
