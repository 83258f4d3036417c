package runtime

import (
	"context"
	"errors"
	"iter"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/engine"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/status"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// ErrNoRun is wrapped by the errors of a [Console] whose org has never run.
var ErrNoRun = errors.New("the org has not been run yet")

// A storedOrg is an org that no process runs, read from its store.
type storedOrg struct{ store *store.Store }

func latestRun(ctx context.Context, st *store.Store) (*org.State, error) {
	runs, err := st.Runs()
	if err != nil {
		return nil, err
	}
	if len(runs) == 0 {
		return nil, ErrNoRun
	}
	return engine.Load(ctx, st, runs[len(runs)-1], engine.Latest)
}

func (o storedOrg) Status(ctx context.Context) (api.Status, error) {
	state, err := latestRun(ctx, o.store)
	if err != nil {
		return api.Status{}, err
	}
	// A run that was killed is shown as it will be recovered. That is not stored.
	seq := state.Seq
	if _, _, err := state.Decide(time.Now(), org.Recover{}); err != nil {
		return api.Status{}, err
	}
	out := status.Of(state)
	out.Seq = seq
	return out, nil
}

func (o storedOrg) Events(_ context.Context, run string, after int64, _ bool) iter.Seq2[api.Event, error] {
	return decodeEvents(o.store.Events(run, after))
}

func (o storedOrg) Decide(ctx context.Context, request string, d api.Decision) error {
	return o.amend(ctx, org.Rule{Request: request, Approve: d.Approve, Reason: d.Reason})
}

func (o storedOrg) Send(ctx context.Context, m api.Message) error {
	return o.amend(ctx, org.Send{To: m.To, Text: m.Text})
}

func (o storedOrg) amend(ctx context.Context, in org.Input) error {
	state, err := latestRun(ctx, o.store)
	if err != nil {
		return err
	}
	return engine.Amend(o.store, state, org.Recover{}, in)
}
