package acp

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// maxRetold is how many bytes of a history's end are retold.
const maxRetold = 200 << 10

func (s *session) resume(method string) {
	s.id = cmp.Or(s.profile.Resume, s.open.Resume)
	params := s.sessionParams()
	params["sessionId"] = s.id
	s.request(method, params, func(r response) {
		goOn := func() {
			s.resumable = true
			s.configure(r.result, s.categories())
		}
		switch {
		case r.failed():
			// Programs agree on no code for a conversation that they do not know.
			s.failToStart(r.err, hostabi.FailConversationLost)
		case method != "session/load":
			goOn()
		case s.profile.Retell != nil:
			s.outlastReplay(s.begin)
		default:
			s.outlastReplay(goOn)
		}
	})
}

// outlastReplay waits for the end of a loaded conversation's history, which
// some programs go on sending after their response and which would pass for the
// next turn's output. It has ended when a request is refused with none between.
func (s *session) outlastReplay(then func()) {
	s.replayed = false
	s.request("_agentrt/ping", sdk.Object{}, func(response) {
		if s.replayed {
			s.outlastReplay(then)
		} else {
			then()
		}
	})
}

func (s *session) hearReplay(update gjson.Result) {
	s.replayed = true
	if s.profile.Retell == nil || s.resumable {
		return
	}
	if words := s.profile.Retell(update); words != "" {
		s.retold = append(s.retold, words)
	}
}

// opening is what goes before the first prompt of a new conversation.
func (s *session) opening() string {
	var text string
	if len(s.profile.Preface) > 0 {
		text = string(s.profile.Preface) + "\n\n"
	}
	if len(s.retold) == 0 {
		return text
	}
	// The history holds an earlier opening.
	history := strings.Replace(strings.Join(s.retold, "\n\n"), text, "", 1)
	history = strings.ToValidUTF8(history[max(0, len(history)-maxRetold):], "")
	return text + "Your conversation so far, which needs no reply:\n\n" + history + "\n\nThat is all so far. The new message:\n\n"
}
