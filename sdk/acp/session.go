package acp

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// A session is one process of the program, holding one conversation.
type session struct {
	host    *sdk.Host
	open    hostabi.Open
	profile Profile

	process int
	// waiting has what to do with the response to each open request.
	waiting map[int64]func(response)
	// id names the conversation to the program.
	id string
	// resumable says that the program has stored it, and the host has its token.
	resumable bool
	// retold is the history of an earlier conversation that the next prompt is to hold.
	retold []string
	// replayed says that history has arrived since it was last cleared.
	replayed bool
	// announces says that the profile tells when a model call begins.
	announces bool
	closing   bool
	// turn is nil between turns.
	turn *turn
}

func (s *session) Handle(event hostabi.Event) {
	switch e := event.(type) {
	case hostabi.Prompt:
		s.startTurn(e)
	case hostabi.Steer:
		s.steer(e)
	case hostabi.Verdict:
		s.verdict(e)
	case hostabi.Timer:
		s.stopWaiting(e.ID)
	case hostabi.Interrupt:
		s.interrupt()
	case hostabi.Close:
		s.closing = true
		s.interrupt()
		s.host.Do(hostabi.CloseStdin{Process: s.process})
	case hostabi.Line:
		s.line(e)
	case hostabi.Exit:
		if !s.closing {
			s.fail(hostabi.FailCrash, "the program ended unexpectedly: "+sdk.Cause(e), "")
		}
	case hostabi.Refused:
		s.end(sdk.Refusal(e))
	}
}

func (s *session) line(line hostabi.Line) {
	text := strings.TrimSpace(string(line.Body))
	switch {
	case text == "":
	case line.Stderr:
		s.read(Message{Stderr: text})
	case text[0] != '{' || line.Cut == 0 && !gjson.Valid(text):
		s.log(text)
	default:
		s.dispatch(gjson.Parse(text), line.Cut > 0)
	}
}

func (s *session) fail(class hostabi.FailureClass, message, hint string) {
	s.end(hostabi.Fail{Class: class, Message: message, Hint: hint})
}

// end fails the session, keeping what the agent has said and used.
func (s *session) end(fail hostabi.Fail) {
	if s.turn != nil {
		s.finishText()
		s.settle()
	}
	s.host.Do(fail)
}

func (s *session) log(text string) { s.host.Do(hostabi.Log{Body: []byte(clip(text))}) }

func clip(text string) string {
	const limit = 1000
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
