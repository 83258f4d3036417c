package runtime

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/admit"
	"github.com/agentrt/agentrt/runtime/internal/engine"
	"github.com/agentrt/agentrt/runtime/internal/notify"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/status"
	"github.com/agentrt/agentrt/runtime/internal/team"
)

// A liveOrg is an org that this process runs.
type liveOrg struct {
	history
	engine *engine.Engine
	team   *team.Team
	pool   *admit.Pool
	outbox notify.Outbox
	vigil  *vigil
	url    string
	// started is the org file as it was when the process took the run up.
	started   *Org
	reloading sync.Mutex
}

func (l *liveOrg) Status(context.Context) (out api.Status, err error) {
	err = l.engine.View(func(s *org.State) { out = status.Of(s) })
	out.URL, out.NotifyError, out.SleepError = l.url, l.outbox.Trouble(), l.vigil.trouble()
	status.AddMemory(&out, l.pool.Report())
	return out, err
}

func (l *liveOrg) Events(ctx context.Context, name string, q api.EventQuery) iter.Seq2[api.Event, error] {
	if run, err := l.find(name); err == nil && q.Follow && run == l.live {
		return decodeEvents(l.engine.Follow(ctx, q.After))
	}
	return l.events(name, q.After)
}

func (l *liveOrg) Decide(ctx context.Context, request string, d api.Decision) error {
	return l.engine.Submit(ctx, rule(request, d))
}

func (l *liveOrg) Send(ctx context.Context, m api.Message) error {
	if err := l.engine.Submit(ctx, org.Send{To: m.To, Text: m.Text}); err != nil {
		return err
	}
	l.pool.Summon(m.To)
	return nil
}

func (l *liveOrg) Control(ctx context.Context, c api.Control) error {
	switch c {
	case api.Hold, api.Release:
		return l.engine.Submit(ctx, org.Hold{On: c == api.Hold})
	case api.Stop, api.Kill:
		return l.engine.Submit(ctx, org.Pause{Reason: "the operator stopped it", Cause: org.Stopped, Now: c == api.Kill})
	}
	return fmt.Errorf("there is no order %q; use hold, release, stop or kill", c)
}

func (l *liveOrg) Watch(ctx context.Context, role string) error {
	var unknown error
	err := l.engine.View(func(s *org.State) {
		if r := s.Role(role); r != nil {
			role = r.ID
		} else {
			unknown = fmt.Errorf("there is no role %q\n  list them with: agentrt status", role)
		}
	})
	if err = errors.Join(err, unknown); err != nil {
		return err
	}
	defer l.pool.Watch(role)()
	select {
	case <-ctx.Done():
	case <-l.engine.Done():
	}
	return nil
}
