package runtime

import (
	"context"
	"fmt"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/engine"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/status"
	"github.com/agentrt/agentrt/runtime/internal/store"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// ForkOptions say how [Console.Fork] makes a run from another.
type ForkOptions struct {
	_ growing
	// At is the seq of the last event to keep.
	At int64
	// Fresh gives up an unfinished run other than the one that is forked.
	Fresh bool
}

// Forked is what came of [Console.Fork].
type Forked struct {
	// Status is the new run's. It is paused, for [Org.Start] to continue.
	Status api.Status
	// Abandoned is the unfinished run that was given up, or nil. Its result names the work
	// that was kept.
	Abandoned *api.Status
}

// Fork makes a new run from the state of another just after one of its events. Its agents
// start from briefings. Files are not rewound: it works in the same folder, or in scratch
// mode in a copy of the other run's as that is now. In worktree mode it has a new branch,
// with what the other run had merged by then.
//
// An org has one unfinished run at most. A fork of that run takes its place. A fork
// of another is refused without [ForkOptions.Fresh].
func (c *Console) Fork(ctx context.Context, run string, o ForkOptions) (forked Forked, err error) {
	err = c.alone(ctx, func(h history, folder home.Org) error {
		from, err := h.checkPosition(run, o.At)
		if err != nil {
			return err
		}
		unfinished, err := h.unfinished(ctx)
		if err != nil {
			return err
		}
		if unfinished != nil && unfinished.Run != from && !o.Fresh {
			return fmt.Errorf("run %s is unfinished, and a fork of another would take its place\n"+
				"  finish it first, or give it up with: agentrt fork %s --at %d --fresh", unfinished.Run, from, o.At)
		}
		source, err := engine.Load(ctx, h.store, from, engine.Latest)
		if err != nil {
			return err
		}
		fork := org.Fork{Run: newRunID(), Workspace: source.Workspace}
		if fork.Books, err = h.books(ctx, folder); err != nil {
			return err
		}
		if source.Workspace == folder.Run(from).Scratch() {
			fork.Workspace = folder.Run(fork.Run).Scratch()
			if err := workspace.Duplicate(ctx, source.Workspace, fork.Workspace); err != nil {
				return err
			}
		}
		if source.Checkout.Branch != "" {
			if fork.Checkout, err = forkBranch(ctx, h.store, folder, from, o.At, fork.Run); err != nil {
				return err
			}
		}
		state, err := engine.Fork(ctx, h.store, from, o.At, fork)
		if err != nil {
			return err
		}
		// This comes last, so that a fork that fails costs nothing.
		if forked.Status = status.Of(state); unfinished == nil {
			return nil
		}
		forked.Abandoned, err = abandon(ctx, h.store, folder, unfinished, "it was given up for a fork")
		return err
	})
	return forked, err
}

// forkBranch gives a fork the branch that another run had after event at.
func forkBranch(ctx context.Context, st *store.Store, folder home.Org, from string, at int64, fork string) (org.Checkout, error) {
	then, err := engine.Load(ctx, st, from, at)
	if err != nil {
		return org.Checkout{}, err
	}
	trees, err := workspace.Open(config.Workspace{}, folder.Run(from))
	checkout := then.Checkout
	if err == nil {
		checkout.Branch, err = trees.Fork(ctx, folder.Run(fork), checkout.Head)
	}
	if err != nil {
		return checkout, fmt.Errorf("make a branch for the fork: %w", err)
	}
	return checkout, nil
}
