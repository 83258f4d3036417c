package team

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// grounds are where the team works: in one folder, or in worktree mode in trees.
type grounds struct {
	folder *workspace.Folder
	trees  *workspace.Trees
	// revision is the one that they were taken up with.
	revision string
	// confinements are kept because a sandbox is slow to work out.
	confinements sync.Map
}

// Begin readies the workspace for a new run. It, or [Team.Resume], must come between
// [Team.Adopt] and the first session. A follow-up in worktree mode goes on from earlier.
func (t *Team) Begin(ctx context.Context, revision string, earlier org.Checkout) (checkout org.Checkout, err error) {
	settings, terms := t.revision(revision).File.Workspace, t.terms(revision, nil)
	if t.grounds.revision = revision; settings.Mode != config.Worktree {
		if t.grounds.folder, err = workspace.OpenFolder(settings, t.site.Dir, t.site.Workspace); err == nil {
			err = t.grounds.folder.SetUp(ctx, terms)
		}
	} else if t.grounds.trees, err = t.beginTrees(ctx, terms, settings, earlier); err == nil {
		checkout.Branch, checkout.Base = t.grounds.trees.Branch()
		checkout.Head = checkout.Base
	}
	if f, failed := errors.AsType[*workspace.Failure](err); failed && f.Command == settings.Setup {
		hint := "correct workspace.setup"
		if settings.Mode == config.Worktree {
			hint += "; it runs in a new checkout of the last commit, so name in workspace.copy what else it needs"
		}
		err = fmt.Errorf("workspace.setup failed, so the run did not start: %s\n│ %s\n  %s", f.Command, strings.ReplaceAll(f.Output, "\n", "\n│ "), hint)
	}
	return checkout, t.redacted(err)
}

func (t *Team) beginTrees(ctx context.Context, terms workspace.Terms, settings config.Workspace, earlier org.Checkout) (*workspace.Trees, error) {
	if earlier.Branch == "" {
		return workspace.Begin(ctx, terms, settings, t.site.Dir)
	}
	return workspace.Continue(ctx, terms, settings, t.site.Dir, earlier.Branch, earlier.Head)
}

// Resume takes up the workspace of a run that was begun earlier.
func (t *Team) Resume(revision string) (err error) {
	settings := t.revision(revision).File.Workspace
	if t.grounds.revision = revision; settings.Mode != config.Worktree {
		t.grounds.folder, err = workspace.OpenFolder(settings, t.site.Dir, t.site.Workspace)
		return err
	}
	if t.grounds.trees, err = workspace.Open(settings, t.site.Dir); err != nil {
		return err
	}
	if named := t.grounds.trees.Named(); named != settings.Branch {
		return fmt.Errorf("it began with workspace.branch = %q", named)
	}
	return nil
}

func (t *Team) tree(revision, role string) machine.Tree {
	trees := t.grounds.trees
	if trees == nil {
		return machine.Tree{Place: t.grounds.folder.Place(role)}
	}
	noPorts := trees.Enrol(role)
	return machine.Tree{
		Place: trees.Place(role),
		Prepare: func(ctx context.Context, waiting func(string)) error {
			if noPorts != nil {
				return noPorts
			}
			return t.redacted(trees.Prepare(ctx, t.terms(revision, waiting), role))
		},
		Refresh: func(ctx context.Context, task string, waiting func(string)) (string, error) {
			note, err := trees.Refresh(ctx, t.terms(revision, waiting), role, task)
			return t.secrets.String(note), t.redacted(err)
		},
	}
}

// WrapUp puts the trees of a run in worktree mode away.
func (t *Team) WrapUp(ctx context.Context) org.WrappedUp {
	if t.fleet != nil {
		t.fleet.Withdraw()
		defer t.dismissWorkers(ctx)
	}
	return WrappedUp(t.grounds.trees.WrapUp(ctx, t.terms(t.grounds.revision, nil)))
}

// WrappedUp tells the core how [workspace.Trees.WrapUp] went.
func WrappedUp(sum workspace.Summary, err error) org.WrappedUp {
	left := org.WrappedUp{Files: sum.Files, Stat: sum.Stat}
	for _, kept := range sum.Kept {
		left.Kept = append(left.Kept, org.Kept(kept))
	}
	if err != nil {
		left.Problem = err.Error()
	}
	return left
}
