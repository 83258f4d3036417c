package runtime

import (
	"context"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/engine"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/status"
	"github.com/agentrt/agentrt/runtime/internal/store"
	"github.com/agentrt/agentrt/runtime/internal/team"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// abandon ends an unfinished run that no process drives, and keeps its unmerged work. It
// returns the run as it has ended.
func abandon(ctx context.Context, st *store.Store, folder home.Org, state *org.State, reason string) (*api.Status, error) {
	in := org.Abandon{Reason: reason}
	if state.Checkout.Branch != "" {
		in.Left = wrapUp(ctx, folder.Run(state.Run))
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if err := engine.Amend(st, state, recoverThen(state, in)...); err != nil {
		return nil, err
	}
	return new(status.Of(state)), nil
}

func wrapUp(ctx context.Context, dir home.Run) org.WrappedUp {
	trees, err := workspace.Open(config.Workspace{}, dir)
	if err != nil {
		return org.WrappedUp{Problem: err.Error()}
	}
	return team.WrappedUp(trees.WrapUp(ctx, workspace.Terms{}))
}
