package acp

import (
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

const methodPrompt = "session/prompt"

// A turn lasts from the host's prompt until the program has answered that one
// and every prompt that the client added to it.
type turn struct {
	// prompt is the host's prompt, or 0 once it is delivered.
	prompt int
	// open counts the prompts that the program has not answered.
	open        int
	interrupted bool

	output
	tools  map[string]*toolCall
	asks   []*ask
	steers []*steer
	// denials are the reasons that the model has yet to be given.
	denials []string
}

func (s *session) startTurn(p hostabi.Prompt) {
	s.turn = &turn{prompt: p.ID, tools: map[string]*toolCall{}}
	s.host.Do(hostabi.TurnStarted{})
	text := s.fit(p.Body)
	if !s.resumable {
		text = s.opening() + text
	}
	s.prompt(text)
}

func (s *session) prompt(text string) {
	s.turn.silent, s.turn.counted = true, false
	s.turn.open++
	s.request(methodPrompt, s.promptParams(text), s.answered)
}

func (s *session) promptParams(text string) sdk.Object {
	// Programs take text that starts like this for one of their own commands.
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("/$!", rune(start[0])) {
		text = "Message:\n" + text
	}
	blocks := []sdk.Object{{"type": "text", "text": text}}
	if s.profile.Mentions && strings.Contains(text, "@") {
		blocks[0]["text"] = "Your next message is attached. Act on it as if it were written here."
		blocks = append(blocks, sdk.Object{"type": "resource", "resource": sdk.Object{"uri": "message", "text": text}})
	}
	return sdk.Object{"sessionId": s.id, "prompt": blocks}
}

// answered takes the response to a prompt.
func (s *session) answered(r response) {
	t := s.turn
	t.open--
	switch {
	case r.failed() && !t.interrupted: // some programs report a cancellation as an error
		s.read(Message{Error: r.err})
		s.end(errorFailure(r.err))
		return
	case t.open > 0:
		return
	case !r.failed():
		s.read(Message{Result: r.result})
	}

	s.finishText()
	s.settle()
	s.abandonTools()
	switch reason := r.result.Get("stopReason").Str; {
	case t.interrupted:
		s.endTurn(hostabi.TurnInterrupted)
	case len(t.denials) > 0:
		s.prompt(t.takeDenials())
	case reason == "cancelled":
		s.fail(hostabi.FailCrash, "the program gave up the turn unasked, as it does when it is told to exit", "")
	default:
		if reason != "end_turn" {
			s.log("the program ended the turn for this reason: " + reason)
		}
		s.delivered()
		s.endTurn(hostabi.TurnDone)
	}
}

// delivered is called at every sign that the conversation holds the prompt.
// Programs store a conversation only from then on.
func (s *session) delivered() {
	if !s.resumable {
		s.resumable, s.retold = true, nil
		s.host.Do(hostabi.ResumeToken{Token: s.id})
	}
	if t := s.turn; t.prompt != 0 {
		s.host.Do(hostabi.Delivered{Prompt: t.prompt})
		t.prompt = 0
	}
}

func (s *session) interrupt() {
	if s.turn == nil || s.turn.interrupted {
		return
	}
	s.turn.interrupted = true
	s.write(sdk.Object{"method": "session/cancel", "params": sdk.Object{"sessionId": s.id}})
	s.cancelAsks()
}

func (s *session) endTurn(reason hostabi.TurnEnd) {
	for _, st := range s.turn.steers {
		s.host.Do(hostabi.Dropped{Prompt: st.id})
	}
	s.turn = nil
	s.host.Do(hostabi.TurnEnded{Reason: reason})
}
