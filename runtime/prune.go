package runtime

import (
	"context"
	"errors"
	"os"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// PruneOptions say which runs [Console.Prune] removes.
type PruneOptions struct {
	// Keep is how many of the newest runs to spare.
	Keep int
	// DryRun only lists them.
	DryRun bool
	// Spared, if set, is told of each run that stays only because its checkouts, at
	// these paths, hold work that is nowhere else.
	Spared func(run string, paths []string)
}

// Prune removes finished runs, with their scratch workspaces, and returns them. It
// never removes an unfinished run, unmerged work or a branch, or touches a shared
// workspace.
func (c *Console) Prune(ctx context.Context, o PruneOptions) (pruned []api.Summary, err error) {
	err = c.alone(ctx, func(h history, folder home.Org) error {
		runs, err := h.Runs(ctx)
		if err != nil {
			return err
		}
		var ids []string
		kept := map[string]bool{}
		for i, run := range runs {
			if kept[run.Run] = i >= len(runs)-o.Keep || !org.RunState(run.State).Ended(); kept[run.Run] {
				continue
			}
			trees, err := workspace.Remaining(folder.Run(run.Run))
			if err != nil {
				return err
			}
			if kept[run.Run] = len(trees) > 0; !kept[run.Run] {
				pruned, ids = append(pruned, run), append(ids, run.Run)
			} else if o.Spared != nil {
				o.Spared(run.Run, trees)
			}
		}
		if o.DryRun {
			return nil
		}
		// The folders go first, since the store needs room to shrink. That includes any
		// left by a start that was killed before it had stored its run.
		lodgers, err := h.lodgers(ctx, kept)
		if err != nil {
			return err
		}
		folders, err := folder.RunFolders()
		for _, id := range folders {
			if trees, _ := workspace.Remaining(folder.Run(id)); !kept[id] && len(trees) == 0 {
				err = errors.Join(err, folder.Run(id).RemoveAllBut(lodgers[id]...))
			}
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		books, err := h.books(ctx, folder)
		if err == nil {
			err = folder.KeepBooks(books)
		}
		if err == nil {
			err = h.noteOutcomes(ctx)
		}
		if err != nil {
			return err
		}
		return h.store.DeleteRuns(ids...)
	})
	return pruned, err
}

// lodgers returns, by the id of a run, the leads of kept follow-ups whose programs have their
// conversations in its folder.
func (h history) lodgers(ctx context.Context, kept map[string]bool) (map[string][]string, error) {
	leads := map[string][]string{}
	for run, stays := range kept {
		if !stays {
			continue
		}
		state, err := h.load(ctx, run)
		if err != nil {
			return nil, err
		}
		if e := state.Earlier; e != nil && e.Home != "" {
			leads[e.Home] = append(leads[e.Home], e.Lead)
		}
	}
	return leads, nil
}
