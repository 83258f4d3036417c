package runtime

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// repeats reports whether the options are those that began an unfinished follow-up, so that
// the same command continues it. By then "last" is that run, and the earlier may be pruned.
func (opts RunOptions) repeats(unfinished *org.State) bool {
	if unfinished.Earlier == nil || cleanGoal(opts.Task) != unfinished.Goal {
		return false
	}
	from := unfinished.Earlier.Run
	return opts.From == latest || strings.HasPrefix(from, opts.From) || strings.HasSuffix(from, opts.From)
}

// earlier returns the run that a new one is to build on, or nil if there is none. It may be
// the unfinished one, if that is to be given up.
func (o *Org) earlier(ctx context.Context, h history, folder home.Org, unfinished *org.State, opts RunOptions) (*org.State, error) {
	switch {
	case opts.From == "", unfinished != nil && !opts.Fresh && opts.repeats(unfinished):
		return nil, nil
	case unfinished != nil && !opts.Fresh:
		return nil, fmt.Errorf("run %s is unfinished, and a follow-up would take its place: %s\n"+
			"  add --fresh to give it up, or add to it with: agentrt send %s TEXT", unfinished.Run, prompt.Line(unfinished.Goal), unfinished.Roles[0].ID)
	}
	state, err := h.load(ctx, opts.From)
	if errors.Is(err, ErrNoRun) {
		return nil, errors.New("there is no run to follow up: the org has had none, or all are pruned\n  start a new run without --from")
	} else if err != nil {
		return nil, fmt.Errorf("there is no run to follow up: %w", err)
	}
	if unfinished != nil && unfinished.Run == state.Run {
		state = unfinished
	}
	return state, o.checkFollows(state, folder.Run(state.Run))
}

// checkFollows refuses an org file that now works somewhere else than the earlier run did.
func (o *Org) checkFollows(earlier *org.State, dir home.Run) error {
	was, is := config.Shared, o.plan.File.Workspace.Mode
	switch {
	case earlier.Checkout.Branch != "":
		was = config.Worktree
	case earlier.Workspace == dir.Scratch() && is == config.Empty:
		was = config.Empty
	case earlier.Workspace == dir.Scratch():
		was = config.Scratch
	}
	const instead = "or start a new run without --from"
	if was != is {
		return fmt.Errorf("run %s worked in %s mode, and a follow-up cannot work in %s mode\n  change workspace.mode back, %s", earlier.Run, was, is, instead)
	}
	info, err := os.Stat(earlier.Workspace)
	if err != nil {
		return fmt.Errorf("the workspace of run %s is gone: %w\n  put it back, %s", earlier.Run, err, instead)
	}
	if wanted, err := os.Stat(o.workspaceOf(dir)); err != nil || !os.SameFile(info, wanted) {
		return fmt.Errorf("run %s worked in %s, which [workspace] no longer names\n  change that back, %s", earlier.Run, earlier.Workspace, instead)
	}
	return nil
}
