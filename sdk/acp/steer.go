package acp

import (
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// A steer is one that is neither delivered nor dropped yet.
type steer struct {
	id   int
	text string
	// taken says that the program has it, for its next model call.
	taken bool
}

func (s *session) steer(e hostabi.Steer) {
	t := s.turn
	if t == nil || t.interrupted {
		s.host.Do(hostabi.Dropped{Prompt: e.ID})
		return
	}
	st := &steer{id: e.ID, text: s.fit(e.Body)}
	t.steers = append(t.steers, st)
	if s.profile.Steer == "" {
		return // it waits for a poll, or to be dropped
	}
	s.push(st.text, func() {
		st.taken = true
		if s.profile.Steer == methodPrompt { // answered only once the model has replied
			s.deliverSteers()
		}
	})
}

// push sends text into the running turn, and calls taken if the program accepts
// it while that turn lasts.
func (s *session) push(text string, taken func()) {
	t := s.turn
	if s.profile.Steer != methodPrompt {
		s.request(s.profile.Steer, sdk.Object{"sessionId": s.id, "text": text}, func(r response) {
			if s.turn == t && !r.failed() {
				taken()
			}
		})
		return
	}
	t.open++
	s.request(methodPrompt, s.promptParams(text), func(r response) {
		if !r.failed() && !t.interrupted {
			taken()
		}
		s.answered(r)
	})
}

// poll hands over the steers that wait. Denials are not among them, since a
// program may poll once more although it is about to stop for one.
func (s *session) poll() []string {
	t := s.turn
	if t == nil || t.interrupted {
		return nil
	}
	var texts []string
	for _, st := range t.steers {
		if !st.taken {
			texts, st.taken = append(texts, st.text), true
		}
	}
	return texts
}

func (s *session) deliverSteers() {
	s.turn.steers = slices.DeleteFunc(s.turn.steers, func(st *steer) bool {
		if st.taken {
			s.host.Do(hostabi.Delivered{Prompt: st.id})
		}
		return st.taken
	})
}
