package engine

import (
	"context"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/session"
)

// perform never blocks, so no session can hold up another.
func (e *Engine) perform(effects []org.Effect) {
	for _, effect := range effects {
		switch effect := effect.(type) {
		case org.OpenSession:
			e.open(effect)
		case org.Tell:
			e.sessions[effect.Role].Tell(effect.Event)
		case org.CloseSession:
			e.sessions[effect.Role].Close(effect.Now)
		case org.ForgetSession:
			delete(e.sessions, effect.Role)
		}
	}
}

func (e *Engine) open(open org.OpenSession) {
	cfg, conversation := e.configure(open), conversationKey(open)
	cfg.Origin = open.Origin
	cfg.Commit = func(b session.Batch) error {
		return e.submit(context.Background(), submission{inputs: b.Inputs, conversation: conversation, entries: b.Entries})
	}
	if open.Seat.Memory == org.MemoryHost {
		cfg.History = func() ([]session.Entry, error) { return readConversation(e.store, e.run, conversation) }
	}
	s := session.Start(cfg)
	e.sessions[open.Role] = s
	e.running.Go(func() { <-s.Done() })
}
