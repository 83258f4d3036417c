package runtime

import (
	"context"
	"iter"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/engine"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/server"
)

// ErrNotRunning is wrapped by the error of an order that needs a live run.
var ErrNotRunning = server.ErrNotRunning

// A storedOrg is an org that no process runs, read from its store.
type storedOrg struct{ history }

func (o storedOrg) Status(ctx context.Context) (api.Status, error) { return o.Replay(ctx, latest, 0) }

func (o storedOrg) Events(_ context.Context, run string, q api.EventQuery) iter.Seq2[api.Event, error] {
	return o.events(run, q.After)
}

func (o storedOrg) Decide(ctx context.Context, request string, d api.Decision) error {
	return o.amend(ctx, rule(request, d))
}

func rule(request string, d api.Decision) org.Rule {
	return org.Rule{Run: d.Run, Request: request, Approve: d.Approve, Always: d.Always, Reason: d.Reason, Answer: d.Answer}
}

func (o storedOrg) Send(ctx context.Context, m api.Message) error {
	return o.amend(ctx, org.Send{To: m.To, Text: m.Text})
}

func (o storedOrg) amend(ctx context.Context, in org.Input) error {
	state, err := o.load(ctx, latest)
	if err != nil {
		return err
	}
	return engine.Amend(o.store, state, org.Recover{}, in)
}

func (storedOrg) Control(context.Context, api.Control) error   { return ErrNotRunning }
func (storedOrg) Watch(context.Context, string) error          { return ErrNotRunning }
func (storedOrg) Respawn(context.Context, api.Respawn) error   { return ErrNotRunning }
func (storedOrg) Reload(context.Context) ([]api.Change, error) { return nil, ErrNotRunning }
