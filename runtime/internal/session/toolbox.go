package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/tools"
)

// A toolbox holds the host's tools for one agent, and its calls to them.
type toolbox struct {
	// names has all that are offered. The core answers those that own lacks.
	names   []string
	schemas map[string][]byte
	own     map[string]tools.Tool

	calls map[int]*toolCall
	// queue has the plugin's calls, of which only the first is under way: a model
	// that asks for a write and then a command means them in that order. Calls over
	// MCP are ordered by the CLI, and are not queued.
	queue []*toolCall
	// served are the core's answers that have gone out over MCP, and may not have arrived.
	served []int
	// ran counts the calls that the session has run itself.
	ran int
}

func (s *Session) offerTools(opened *hostabi.Open) error {
	s.toolbox.calls = map[int]*toolCall{}
	opened.Tools = s.stockTools()
	if !s.cfg.Runner.Grants.MCP {
		return nil
	}
	var err error
	opened.MCPURL, opened.MCPToken, s.stopTools, err = s.cfg.ServeTools(opened.Tools, s.serveCall)
	if err == nil {
		opened.MCPURL, err = s.berth.Reach(opened.MCPURL)
	}
	return err
}

// stockTools fills the toolbox, and returns all that is in it.
func (s *Session) stockTools() []hostabi.Tool {
	box := &s.toolbox
	offered := slices.Clone(s.cfg.Open.Tools)
	box.own, box.schemas, box.names = map[string]tools.Tool{}, map[string][]byte{}, nil
	for _, t := range offered {
		box.names, box.schemas[t.Name] = append(box.names, t.Name), t.Schema
	}
	own := s.berth.Tools()
	if s.cfg.Tools != nil {
		own = s.cfg.Tools(s.ctx, own, s.notice)
	}
	for _, t := range own {
		if slices.Contains(box.names, t.Name) {
			s.notice("it has two tools named " + t.Name + ", and is given only the first")
			continue
		}
		box.own[t.Name], box.schemas[t.Name] = t, t.Schema
		box.names, offered = append(box.names, t.Name), append(offered, t.Tool)
	}
	return offered
}

// check refuses a call that no tool could take. No arguments at all are an empty object.
func (box *toolbox) check(c *toolCall) error {
	if !slices.Contains(box.names, c.name) {
		return errors.New("there is no such tool; yours are: " + strings.Join(box.names, ", "))
	}
	args := bytes.TrimSpace(c.args)
	if len(args) == 0 || string(args) == "null" || args[0] == '{' && json.Valid(args) {
		return nil
	}
	return errors.New(prompt.Note("not_an_object", prompt.Facts{"Given": string(args)}))
}

func (box *toolbox) awaitsCore() bool {
	for _, c := range box.calls {
		if c.stage == withCore {
			return true
		}
	}
	return false
}
