package claude

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// A message is a prompt or a steer on its way into the conversation.
type message struct {
	id    int
	uuid  string
	steer bool
}

func (s *session) prompt(p hostabi.Prompt) {
	s.phase = working
	s.host.Do(hostabi.TurnStarted{})
	s.send(message{id: p.ID}, p.Body)
}

func (s *session) steer(p hostabi.Steer) {
	if s.phase != working {
		s.host.Do(hostabi.Dropped{Prompt: p.ID})
		return
	}
	s.send(message{id: p.ID, steer: true}, p.Body)
}

func (s *session) send(m message, text []byte) {
	m.uuid = s.host.NewUUID()
	s.unread = append(s.unread, m)
	if len(text) > longestMessage {
		text = s.spill(m.uuid, text)
	}
	s.write(sdk.Object{
		"type": "user", "uuid": m.uuid, "message": sdk.Object{"role": "user", "content": text},
		// Otherwise "@file" reads that file unasked, and "/clear" is obeyed.
		"client_composed": true,
	})
}

func (s *session) interrupt() {
	if s.phase == working || s.phase == interrupting {
		s.phase = interrupting
		s.request(sdk.Object{"subtype": "interrupt", "cancel_queued": true})
	}
}

// began notes that the CLI is at work, perhaps of its own accord.
func (s *session) began() {
	s.busy = true
	if s.phase == idle {
		s.phase = working
		s.host.Do(hostabi.TurnStarted{})
	}
}

// held takes the word of a line that the conversation holds a message.
// Only from then on can that conversation be resumed.
func (s *session) held(uuid string, line gjson.Result) {
	m, found := take(&s.unread, func(m message) bool { return m.uuid == uuid })
	if !found {
		return
	}
	if token := line.Get("session_id").Str; token != "" && token != s.token {
		s.token = token
		s.host.Do(hostabi.ResumeToken{Token: token})
	}
	s.unheard = append(s.unheard, m.id)
}

// deliver reports the messages that a line is in answer to. An echo is too early
// for that: if the message overflows the context, the host starts a fresh
// conversation, and must still have the mail to send.
func (s *session) deliver(line gjson.Result) {
	if len(s.unread) > 0 {
		for _, uuid := range line.Get("user_message_uuids").Array() {
			s.held(uuid.Str, line)
		}
	}
	for _, id := range s.unheard {
		s.host.Do(hostabi.Delivered{Prompt: id})
	}
	s.unheard = nil
}

func (s *session) readLifecycle(line gjson.Result) {
	uuid := line.Get("command_uuid").Str
	unread := func(m message) bool { return m.uuid == uuid }
	if !slices.ContainsFunc(s.unread, unread) {
		return
	}
	switch line.Get("state").Str {
	case "queued":
	case "started":
		s.began()
		if s.phase == interrupting {
			s.interrupt() // the last one may have found it neither queued nor running
		}
	case "completed":
		s.held(uuid, line)
		s.deliver(line)
		s.settle()
	case "cancelled", "discarded", "refused":
		if m, _ := take(&s.unread, unread); m.steer {
			s.host.Do(hostabi.Dropped{Prompt: m.id})
		}
		s.settle()
	}
}

func (s *session) readResult(result gjson.Result) {
	s.busy = false
	s.meter.settle(result.Get("model_usage_since_last_result"))
	failure, failed := s.resultFailure(result)
	if failure.Class != hostabi.FailOverflow {
		s.deliver(result)
	}
	if failed {
		s.host.Do(failure)
		return
	}
	s.settle()
}

// settle ends the turn if the CLI has nothing left to do for it.
func (s *session) settle() {
	if s.busy || len(s.unread) > 0 || s.phase != working && s.phase != interrupting {
		return
	}
	if s.trouble.decided() {
		s.host.Do(s.trouble.verdict)
		return
	}
	end := hostabi.TurnEnded{}
	if s.phase == interrupting {
		end.Reason = hostabi.TurnInterrupted
	}
	// The host forgets a turn's asks and tools with it.
	s.phase, s.asks = idle, nil
	clear(s.tools)
	s.host.Do(end)
}

// take removes the first match from a list, and returns it.
func take[T any](list *[]T, matches func(T) bool) (item T, found bool) {
	i := slices.IndexFunc(*list, matches)
	if i < 0 {
		return item, false
	}
	item = (*list)[i]
	*list = slices.Delete(*list, i, i+1)
	return item, true
}
