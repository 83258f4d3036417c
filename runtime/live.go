package runtime

import (
	"context"
	"iter"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/engine"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/status"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// A liveOrg is an org that this process runs.
type liveOrg struct {
	store *store.Store
	url   string
	// started is closed once engine is set, or the start has failed.
	started chan struct{}
	engine  *engine.Engine
}

func (l *liveOrg) await() (*engine.Engine, error) {
	if <-l.started; l.engine == nil {
		return nil, engine.ErrStopped
	}
	return l.engine, nil
}

func (l *liveOrg) Status(context.Context) (out api.Status, err error) {
	e, err := l.await()
	if err == nil {
		err = e.View(func(s *org.State) { out = status.Of(s) })
	}
	out.URL = l.url
	return out, err
}

func (l *liveOrg) Events(ctx context.Context, run string, after int64, follow bool) iter.Seq2[api.Event, error] {
	if e, err := l.await(); err == nil && follow && run == e.Run() {
		return decodeEvents(e.Follow(ctx, after))
	}
	return decodeEvents(l.store.Events(run, after))
}

func (l *liveOrg) Decide(ctx context.Context, request string, d api.Decision) error {
	return l.submit(ctx, org.Rule{Request: request, Approve: d.Approve, Reason: d.Reason})
}

func (l *liveOrg) Send(ctx context.Context, m api.Message) error {
	return l.submit(ctx, org.Send{To: m.To, Text: m.Text})
}

func (l *liveOrg) submit(ctx context.Context, in org.Input) error {
	e, err := l.await()
	if err != nil {
		return err
	}
	return e.Submit(ctx, in)
}

func decodeEvents(lines iter.Seq2[[]byte, error]) iter.Seq2[api.Event, error] {
	return func(yield func(api.Event, error) bool) {
		for line, err := range lines {
			var event api.Event
			if err == nil {
				err = event.UnmarshalJSON(line)
			}
			if !yield(event, err) || err != nil {
				return
			}
		}
	}
}
