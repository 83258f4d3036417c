package codex

import (
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

type session struct {
	host   *sdk.Host
	open   hostabi.Open
	server server
	meter  meter
	thread thread
	// turn is nil between turns.
	turn *turn
	// resetsAt is when a subscription's used-up allowance returns, in Unix time.
	resetsAt int64
	closed   bool
}

func open(host *sdk.Host, open hostabi.Open) sdk.Session {
	s := &session{host: host, open: open, meter: meter{host: host}}
	s.server = server{host: host, process: launch(host, open), waiting: map[int]func(response){}}
	s.initialize()
	return s
}

func (s *session) Handle(event hostabi.Event) {
	switch e := event.(type) {
	case hostabi.Line:
		s.read(e)
	case hostabi.Prompt:
		s.prompt(e)
	case hostabi.Steer:
		s.steer(e)
	case hostabi.Interrupt:
		s.interrupt()
	case hostabi.Verdict:
		s.settle(e.Ask, e.Allow, e.Reason)
	case hostabi.ToolResult:
		s.settle(e.Ask, !e.IsError, string(e.Body))
	case hostabi.Close:
		s.closed = true
		s.host.Do(hostabi.CloseStdin{Process: s.server.process})
	case hostabi.Exit:
		if !s.closed {
			s.host.Do(hostabi.Fail{Class: hostabi.FailCrash, Message: "codex ended unexpectedly: " + sdk.Cause(e)})
		}
	case hostabi.Refused:
		s.host.Do(sdk.Refusal(e))
	}
}

// A message is a request or a notification from the server.
type message struct {
	method string
	params gjson.Result
	line   hostabi.Line
}

// cut reports whether some of params may be missing.
func (m message) cut() bool { return m.line.Cut > 0 || !gjson.ValidBytes(m.line.Body) }

func (s *session) read(line hostabi.Line) {
	fields := gjson.ParseBytes(line.Body).Map()
	m := message{method: fields["method"].Str, params: fields["params"], line: line}
	switch id := fields["id"]; {
	case m.method == "":
		s.server.responded(int(id.Int()), response{result: fields["result"], err: fields["error"]})
	case !id.Exists():
		s.notice(m)
	case gjson.Valid(id.Raw):
		s.serve(request(id.Raw), m)
	}
}

// notice takes a notification.
func (s *session) notice(m message) {
	switch m.method {
	case "thread/tokenUsage/updated":
		if s.inTurn(m.params.Get("turnId").Str) {
			s.meter.update(m.params.Get("tokenUsage"))
		} else {
			s.meter.rebase(m.params.Get("tokenUsage"))
		}
	case "rawResponse/completed":
		s.meter.completed(m.params.Get("usage"))
	case "account/rateLimits/updated":
		s.resetsAt = resetTime(m.params.Get("rateLimits"))
	case "warning":
		s.log(m.params.Get("message").Str)
	default:
		if s.turn != nil {
			s.follow(m)
		}
	}
}

// must makes a request that the session cannot do without.
func (s *session) must(method string, params sdk.Object, then func(result gjson.Result)) {
	s.server.call(method, params, func(r response) {
		if r.failed() {
			s.host.Do(rejection(method, r))
		} else {
			then(r.result)
		}
	})
}

func (s *session) log(line string) { s.host.Do(hostabi.Log{Body: []byte("codex: " + line)}) }
