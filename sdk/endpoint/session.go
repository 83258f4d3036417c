package endpoint

import (
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// A session in a turn waits for exactly one of three things: a grant, a
// response, or tool results. Outside a turn it waits for none.
type session struct {
	host   *sdk.Host
	open   hostabi.Open
	format Format

	entries int
	order   order
	// toolCallIDs are those that this session has stored.
	toolCallIDs map[string]bool

	askCall int
	call    *call
	tools   []openTool
	linger  linger

	steers []hostabi.Steer
	// cutOff counts the replies in a row that reached the output cap before they
	// had anything to run.
	cutOff int
	// replied says that the model has said or called something in this turn.
	replied bool
}

// Open begins a session that speaks format to the provider's base URL.
func Open(host *sdk.Host, open hostabi.Open, format Format) sdk.Session {
	s := &session{host: host, open: open, format: format, entries: open.Entries, toolCallIDs: map[string]bool{}}
	stored, _, _ := strings.Cut(open.Resume, " ")
	if name, _, _ := strings.Cut(format.Token, " "); stored != "" && stored != name {
		s.fail(hostabi.Fail{
			Class:   hostabi.FailConversationLost,
			Message: "the conversation was stored for another API than " + name,
		})
		return s
	}
	_, noted, _ := strings.Cut(open.Resume, tokenSeparator)
	s.order = parseOrder(noted)
	for _, u := range open.Unanswered {
		s.toolCallIDs[u.ToolCall] = true
		s.appendResult(u.ToolCall, u.Result, true)
	}
	host.Do(hostabi.Ready{})
	return s
}

func (s *session) Handle(event hostabi.Event) {
	switch e := event.(type) {
	case hostabi.Prompt:
		s.startTurn(e)
	case hostabi.Steer:
		s.steers = append(s.steers, e)
		if !s.inTurn() {
			s.dropSteers()
		}
	case hostabi.Granted:
		s.send(e)
	case hostabi.Response:
		if s.awaits(e.Request) {
			s.call.response = e
		}
	case hostabi.StreamEvent:
		if s.awaits(e.Request) {
			s.stream(e)
		}
	case hostabi.ResponseEnd:
		if s.awaits(e.Request) {
			s.finish(e)
		} else if e.Request == s.linger.request {
			s.linger.request = 0
		}
	case hostabi.Timer:
		s.lingerTimedOut()
	case hostabi.ToolResult:
		s.answer(e)
	case hostabi.Refused:
		s.refused(e)
	case hostabi.Interrupt:
		s.interrupt()
	case hostabi.Close:
		// The host knows what became of open tool calls, and tells the next session.
		s.abandon()
		s.stopLingering()
	}
}

func (s *session) inTurn() bool { return s.askCall != 0 || s.call != nil || len(s.tools) > 0 }

func (s *session) startTurn(prompt hostabi.Prompt) {
	s.cutOff, s.replied = 0, false
	s.host.Do(hostabi.TurnStarted{})
	s.appendPrompt(string(prompt.Body))
	s.host.Do(hostabi.Delivered{Prompt: prompt.ID})
	s.proceed(s.entries > 0)
}

// proceed is a tool boundary: it delivers waiting steers, and then calls the
// model if that has anything to answer.
func (s *session) proceed(unanswered bool) {
	before := s.entries
	for _, steer := range s.steers {
		s.appendPrompt(string(steer.Body))
		s.host.Do(hostabi.Delivered{Prompt: steer.ID})
	}
	s.steers = nil
	if unanswered || s.entries > before {
		s.ask()
	} else {
		s.host.Do(hostabi.TurnEnded{})
	}
}

func (s *session) interrupt() {
	if !s.inTurn() {
		return
	}
	open := s.tools
	s.abandon()
	for _, tool := range open {
		if tool.ask != 0 {
			tool.result, tool.isError = interruptedResult, true
		}
		s.appendResult(tool.toolCall, tool.result, tool.isError)
	}
	s.host.Do(hostabi.TurnEnded{Reason: hostabi.TurnInterrupted})
}

// abandon lets go of all that the turn waits for.
func (s *session) abandon() {
	if s.askCall != 0 {
		s.host.Do(hostabi.Withdraw{Ask: s.askCall})
	}
	if s.call != nil {
		s.host.Do(hostabi.Cancel{Request: s.call.request})
		s.settle(s.call.usage())
	}
	for _, tool := range s.tools {
		if tool.ask != 0 {
			s.host.Do(hostabi.Withdraw{Ask: tool.ask})
		}
	}
	s.askCall, s.tools = 0, nil
	s.dropSteers()
}

func (s *session) dropSteers() {
	for _, steer := range s.steers {
		s.host.Do(hostabi.Dropped{Prompt: steer.ID})
	}
	s.steers = nil
}

func (s *session) refused(r hostabi.Refused) {
	switch r.Action {
	case hostabi.Cancel{}.ActionType(), hostabi.Withdraw{}.ActionType():
		return // it had ended already
	case hostabi.AskTool{}.ActionType():
		s.answer(hostabi.ToolResult{Ask: r.ID, IsError: true, Body: []byte(r.Reason)})
		return
	case hostabi.Request{}.ActionType():
		if !s.awaits(r.ID) {
			return
		}
		s.settle(hostabi.Usage{})
	}
	s.fail(sdk.Refusal(r))
}

func (s *session) fail(failure hostabi.Fail) {
	s.abandon()
	s.host.Do(failure)
}
