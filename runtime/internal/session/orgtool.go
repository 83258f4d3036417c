package session

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/tools"
)

// passToCore is for one of the org's tools. The answer comes to [Session.toolAnswered].
func (s *Session) passToCore(c *toolCall) {
	if org.HandsInWork(c.name) && !s.save() {
		return
	}
	c.stage = withCore
	s.report(hostabi.AskTool{ID: c.id, Name: c.name, Body: s.spellPath(c.args)})
}

// spellPath rewrites the path argument of a call for the core as the policy spells the
// files that are written. The core cannot follow links, and has to compare the two.
func (s *Session) spellPath(args []byte) []byte {
	given := gjson.GetBytes(args, "path")
	if given.Type != gjson.String || given.Str == "" {
		return args
	}
	var fields map[string]any
	if json.Unmarshal(args, &fields) != nil {
		return args
	}
	fields["path"] = s.berth.Spell(given.Str)
	spelt, _ := json.Marshal(fields) // what was decoded can be encoded
	return spelt
}

// toolAnswered passes on the core's answer to a call. Unless the core is told that the
// conversation has it, an answer that was waited for comes again as mail.
func (s *Session) toolAnswered(r hostabi.ToolResult) {
	c := s.toolbox.calls[r.Ask]
	if c == nil {
		return
	}
	s.finishCall(c, tools.Result{Text: string(r.Body), IsError: r.IsError})
	switch {
	case s.phase != open, s.timers[interruptTimer] != nil: // the plugin no longer listens
	case c.id < 0:
		s.toolbox.served = append(s.toolbox.served, c.id)
	default:
		// That is committed with the entry which the plugin makes of it.
		s.submit(org.Answered{Origin: s.cfg.Origin, Ask: c.id})
	}
}

// confirmServed takes a CLI's progress as the sign that it has what it was sent.
func (s *Session) confirmServed() {
	for _, id := range s.toolbox.served {
		s.submit(org.Answered{Origin: s.cfg.Origin, Ask: id})
	}
	s.toolbox.served = nil
}
