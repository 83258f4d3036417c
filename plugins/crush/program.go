package crush

import (
	"bytes"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/perturn"
)

// preambleTokens is about what Crush's own instructions and tools add to a
// request. The host cannot see them, so its estimate starts from here.
const preambleTokens = 12_000

const bytesPerToken = 4

type program struct {
	host  *sdk.Host
	spawn hostabi.Spawn

	prompt int
	called bool
	said   perturn.Output
	// complaint is the error with which Crush ends, and nil until that begins.
	complaint *perturn.Output
}

func (p *program) Start(prompt hostabi.Prompt) (hostabi.Spawn, []byte) {
	*p = program{host: p.host, spawn: p.spawn, prompt: prompt.ID}
	return p.spawn, prompt.Body
}

func (p *program) Line(line hostabi.Line) {
	if !line.Stderr {
		p.said.Add(line)
		p.host.Do(hostabi.Text{Delta: true, Body: append(bytes.Clone(line.Body), '\n')})
		return
	}
	switch text := strings.TrimSpace(string(line.Body)); {
	case p.complaint != nil:
		p.complaint.Add(line)
	case text == "ERROR":
		p.complaint = &perturn.Output{}
	case strings.HasPrefix(text, "INFO Created session"):
		// The first model call follows. Nothing tells of the others.
		p.called = true
		p.host.Do(hostabi.Called{})
	case strings.HasPrefix(text, "ERRO MCP client failed") && strings.HasSuffix(text, " name=org"):
		p.host.Do(hostabi.Fail{Class: hostabi.FailCrash, Message: "crush cannot reach the org's tools: " + text})
	}
}

func (p *program) Exit(exit hostabi.Exit) hostabi.Action {
	said := bytes.TrimSpace(p.said.Take())
	if len(said) > 0 {
		p.host.Do(hostabi.Text{Body: said})
	}
	end := p.outcome(exit)
	if p.called {
		// A report of nothing settles the call for free.
		p.host.Do(hostabi.Usage{Unknown: len(said) > 0 || !isRefusal(end)})
	}
	if exit.Code == 0 {
		// Only now, since a turn that is cut off leaves no conversation to hold it.
		p.host.Do(hostabi.Delivered{Prompt: p.prompt})
	}
	return end
}

func (p *program) outcome(exit hostabi.Exit) hostabi.Action {
	switch {
	case exit.Code == 0:
		return hostabi.TurnEnded{}
	case p.complaint != nil:
		// Crush wraps it to the width of a terminal.
		return failure(strings.Join(strings.Fields(string(p.complaint.Take())), " "))
	}
	return hostabi.Fail{Class: hostabi.FailCrash, Message: "crush ended with " + sdk.Cause(exit)}
}
