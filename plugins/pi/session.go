package pi

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

type phase int

const (
	starting phase = iota
	guarded        // the extension has loaded
	idle
	running
	aborting
	settling // pi has stopped, and may still have steers in its queue
)

type session struct {
	host    *sdk.Host
	process int
	phase   phase
	closed  bool

	conversation string
	// stored says that the host has the conversation's resume token.
	stored      bool
	contextSize int64
	hostTools   map[string]bool
	// dialogs has the id of pi's dialog for each open ask.
	dialogs map[int]string

	turn turn
}

func openSession(host *sdk.Host, open hostabi.Open) sdk.Session {
	s := &session{
		host: host, conversation: cmp.Or(open.Resume, host.NewUUID()), stored: open.Resume != "",
		hostTools: map[string]bool{}, dialogs: map[int]string{},
	}
	if problem, hint := checkSettings(open); problem != "" {
		host.Do(hostabi.Fail{Class: hostabi.FailFatal, Message: problem, Hint: hint})
		return s
	}
	for _, tool := range open.Tools {
		s.hostTools[tool.Name] = true
	}
	s.process = launch(host, open, s.conversation)
	s.send(sdk.Object{"type": "get_state"})
	return s
}

func (s *session) send(command sdk.Object) { s.host.WriteLine(s.process, command) }

func (s *session) Handle(event hostabi.Event) {
	switch e := event.(type) {
	case hostabi.Line:
		s.read(gjson.ParseBytes(e.Body), e.Cut > 0)
	case hostabi.Prompt:
		s.prompt(e)
	case hostabi.Steer:
		s.steer(e)
	case hostabi.Interrupt:
		s.interrupt()
	case hostabi.Verdict:
		s.answer(e.Ask, e.Allow, e.Reason)
	case hostabi.ToolResult:
		s.answer(e.Ask, !e.IsError, string(e.Body))
	case hostabi.Close:
		s.closed = true
		s.host.Do(hostabi.CloseStdin{Process: s.process})
	case hostabi.Exit:
		if !s.closed {
			s.host.Do(exitFailure(e))
		}
	case hostabi.Refused:
		s.host.Do(sdk.Refusal(e))
	}
}

func (s *session) read(line gjson.Result, cut bool) {
	switch line.Get("type").Str {
	case "message_update":
		s.progress(line.Get("assistantMessageEvent"))
	case "message_start":
		s.messageStarted(line.Get("message"))
	case "message_end":
		s.messageEnded(line.Get("message"))
	case "tool_execution_start":
		s.toolStarted(line)
	case "tool_execution_end":
		s.toolEnded(line)
	case "compaction_end":
		s.compacted(line.Get("result"))
	case "extension_ui_request":
		s.hearExtension(line, cut || !gjson.Valid(line.Raw))
	case "extension_error":
		s.host.Do(hostabi.Log{Body: []byte("an extension of pi failed: " + line.Get("error").Str)})
	case "response":
		s.responded(line)
	case "agent_start":
		if s.phase == aborting {
			s.abort() // the first came before there was anything to abort
		}
	case "auto_retry_start":
		s.host.Do(s.turn.failure(line.Get("errorMessage").Str)) // only the host retries
	case "agent_settled":
		s.settle()
	}
}

func (s *session) responded(response gjson.Result) {
	command := response.Get("command").Str
	switch {
	case !response.Get("success").Bool():
		s.host.Do(rejection(command, response.Get("error").Str))
	case command == "get_state":
		s.started(response.Get("data"))
	case command == "steer":
		s.turn.unqueued--
		s.drain()
	case command == "clear_queue" && response.Get("id").Str == lastClearing && s.phase == settling:
		s.endTurn()
	}
}

func (s *session) started(state gjson.Result) {
	switch {
	case s.phase != guarded:
		s.host.Do(hostabi.Fail{
			Class: hostabi.FailFatal, Message: "pi did not load the extension that enforces the policy",
			Hint: "compare its version with the tested one: agentrt doctor",
		})
	case s.stored && state.Get("messageCount").Int() == 0:
		// pi has begun a new conversation under the old id.
		s.host.Do(hostabi.Fail{Class: hostabi.FailConversationLost, Message: "pi no longer has the conversation " + s.conversation})
	default:
		s.phase, s.contextSize = idle, state.Get("model.contextWindow").Int()
		s.host.Do(hostabi.Ready{})
	}
}
