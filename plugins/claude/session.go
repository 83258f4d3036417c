package claude

import (
	"cmp"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// A phase is where a session stands between its Open and its end.
type phase int

const (
	starting phase = iota
	idle
	working
	interrupting
)

type session struct {
	host    *sdk.Host
	open    hostabi.Open
	process int
	phase   phase
	closed  bool
	// handshake is the id of the request whose answer makes the session ready.
	handshake string
	// token is the conversation's id as the host last heard it.
	token string

	// busy says that the CLI owes a result. One turn of the host's spans several
	// of the CLI's when a steer comes too late to join the first.
	busy bool
	// unread has the messages that the conversation does not hold yet, and unheard
	// the ids of those that it holds and the model has yet to answer.
	unread  []message
	unheard []int
	asks    []ask
	// tools has the calls of the CLI's own tools that have no result yet.
	tools map[string]bool

	meter   meter
	trouble trouble
}

func open(host *sdk.Host, o hostabi.Open) sdk.Session {
	s := &session{host: host, open: o, process: host.NewID(), token: o.Resume, tools: map[string]bool{}, meter: meter{host: host}}
	host.Do(hostabi.WriteFile{Path: preludeFile, Body: []byte(prelude)})
	host.Do(spawn(s.process, o))
	s.handshake = s.request(sdk.Object{
		"subtype": "initialize", "appendSystemPrompt": string(o.Body) + projectNotes, "sdkMcpServers": []string{serverName},
	})
	return s
}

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
		s.judged(e)
	case hostabi.ToolResult:
		s.toolAnswered(e)
	case hostabi.Timer:
		s.host.Do(s.trouble.verdict)
	case hostabi.Close:
		// Left alone, the CLI would finish its turn first. Its last result has the cost.
		s.interrupt()
		s.closed = true
		s.host.Do(hostabi.CloseStdin{Process: s.process})
	case hostabi.Exit:
		if !s.closed {
			s.host.Do(s.exitFailure(e))
		}
	case hostabi.Refused:
		s.host.Do(sdk.Refusal(e))
	}
}

// read takes one line of output. Of a cut line it uses what is left.
func (s *session) read(line gjson.Result, cut bool) {
	switch line.Get("type").Str {
	case "stream_event":
		s.readStream(line)
	case "assistant":
		s.readReply(line)
	case "user":
		s.readUser(line)
	case "result":
		s.readResult(line)
	case "system":
		s.readSystem(line)
	case "command_lifecycle":
		s.readLifecycle(line)
	case "rate_limit_event":
		s.readLimit(line.Get("rate_limit_info"))
	case "control_request":
		s.serve(line.Get("request_id").Str, line.Get("request"), cut || !gjson.Valid(line.Raw))
	case "control_cancel_request":
		id := line.Get("request_id").Str
		s.withdraw(func(a ask) bool { return a.request == id })
	case "control_response":
		s.readResponse(line.Get("response"))
	}
}

func (s *session) readSystem(line gjson.Result) {
	switch line.Get("subtype").Str {
	case "init":
		s.began()
	case "api_retry":
		s.readRetry(line)
	case "compact_boundary":
		s.host.Do(hostabi.Called{})
		s.log("Claude Code compacted its conversation")
	}
}

// readResponse ignores all but the handshake: the rest are receipts, or echoes
// of this session's own responses.
func (s *session) readResponse(response gjson.Result) {
	switch {
	case s.phase != starting || response.Get("request_id").Str != s.handshake:
	case response.Get("subtype").Str == "success":
		s.phase = idle
		s.host.Do(hostabi.Ready{})
	default:
		s.host.Do(hostabi.Fail{
			Class: hostabi.FailFatal, Hint: versionHint,
			Message: "Claude Code refused to start a session: " + cmp.Or(response.Get("error").Str, "it gave no reason"),
		})
	}
}

// request sends a control request, and returns its id.
func (s *session) request(request sdk.Object) string {
	id := s.host.NewUUID()
	s.write(sdk.Object{"type": "control_request", "request_id": id, "request": request})
	return id
}

func (s *session) write(line sdk.Object) {
	if !s.closed {
		s.host.WriteLine(s.process, line)
	}
}

func (s *session) log(line string) { s.host.Do(hostabi.Log{Body: []byte(line)}) }
