package sdktest

import (
	"net/http"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

// Grant answers an API runner's latest [hostabi.AskCall]. It returns the
// request that follows, with its Body assembled as the host would send it.
func (s *Session) Grant(maxOutput int) hostabi.Request {
	s.t.Helper()
	s.calls++
	granted := hostabi.Granted{Ask: last[hostabi.AskCall](s).ID, Call: s.calls, MaxOutput: maxOutput}
	request := One[hostabi.Request](s.t, s.Send(granted))

	var body []byte
	literals := request.Body
	for _, part := range request.Parts {
		body, literals = append(body, literals[:part.Literal]...), literals[part.Literal:]
		for i, entry := range s.Entries[part.From:part.To] {
			if i > 0 {
				body = append(body, part.Separator...)
			}
			body = append(body, entry.Body...)
		}
	}
	request.Body, request.Parts = body, nil
	return request
}

// Stream answers the latest request with status 200 and a transcript of
// server-sent events, each in a step of its own. It returns the actions of the
// last step, in which the response ends.
func (s *Session) Stream(transcript string) []hostabi.Action {
	s.t.Helper()
	id := last[hostabi.Request](s).ID
	s.Send(hostabi.Response{Request: id, Status: http.StatusOK})
	var name string
	var data []string
	for line := range strings.Lines(transcript + "\n\n") {
		field, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch value = strings.TrimPrefix(value, " "); {
		case field == "event":
			name = value
		case field == "data":
			data = append(data, value)
		case strings.TrimSpace(line) == "" && data != nil:
			s.Send(hostabi.StreamEvent{Request: id, Name: name, Body: []byte(strings.Join(data, "\n"))})
			name, data = "", nil
		}
	}
	return s.Send(hostabi.ResponseEnd{Request: id})
}

// Respond answers the latest request with a body that is not a stream.
func (s *Session) Respond(status int, body string) []hostabi.Action {
	s.t.Helper()
	id := last[hostabi.Request](s).ID
	return s.Send(hostabi.Response{Request: id, Status: status}, hostabi.ResponseEnd{Request: id, Body: []byte(body)})
}

func last[A hostabi.Action](s *Session) A {
	s.t.Helper()
	found := All[A](s.Actions)
	if len(found) == 0 {
		s.t.Fatalf("no %T to answer among:\n%s", *new(A), Format(s.Actions))
	}
	return found[len(found)-1]
}
