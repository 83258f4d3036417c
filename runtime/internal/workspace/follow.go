package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
)

// follow merges into the outpost what the host's tree has gained since they were alike.
// An outpost that the host does not know, because the role has worked elsewhere since,
// becomes like the tree. Its ledger's accord is the last delivery that it took in.
func (t *tree) follow(ctx context.Context, d Delivery) (r Return, err error) {
	own, alike := t.Away.Accord, d.Accord.Standing
	switch r.Outpost = own.Outpost; {
	case own.Outpost == "" || own.Outpost != d.Accord.Outpost || own.Number < d.Accord.Number:
		r.Outpost, alike, t.Conflicts = rand.Text(), Standing{}, nil
	case own.Number > d.Accord.Number:
		alike = own.Standing // the host never got the answer to that one
	default:
		t.Conflicts = nil // the host has them now
	}
	if t.Base, t.Task = d.Base, d.Task; alike == d.Now {
		r.Standing, r.Nested, err = t.standAside(ctx)
	} else {
		r.Standing, r.Nested, err = t.advance(ctx, alike, d.Now)
	}
	if err != nil {
		return r, err
	}
	r.Conflicts, t.Away.Accord = t.Conflicts, Accord{d.Now, r.Outpost, d.Accord.Number + 1}
	return r, t.save()
}

// advance makes the changes that lead from one standing to another, and returns as stand
// does. With a zero from, it keeps nothing of the tree's own.
func (t *tree) advance(ctx context.Context, from, to Standing) (here Standing, nested []string, err error) {
	if err := t.mendGit(ctx); err != nil {
		return here, nil, err
	}
	if here, nested, err = t.stand(ctx); err != nil {
		return here, nil, err
	}
	// If this is cut off, nobody can tell the agent's changes from half of the host's.
	from, t.Away.Accord = cmp.Or(from, here), Accord{}
	if err := t.save(); err != nil {
		return here, nil, err
	}
	if here.Files, err = t.mergeFiles(ctx, from.Files, here.Files, to.Files); err != nil {
		return here, nil, err
	}
	if from.Head != to.Head || from.Merging != to.Merging {
		here.Head, here.Merging, err = to.Head, to.Merging, t.point(ctx, to)
	}
	return here, nested, err
}

// mergeFiles adds to the files, which are staged as ours, what theirs has changed since
// base. Where both have changed the same lines it leaves markers.
func (t *tree) mergeFiles(ctx context.Context, base, ours, theirs string) (merged string, err error) {
	if theirs == base || theirs == ours {
		return ours, nil
	}
	if err := t.clearWay(ctx, ours, theirs); err != nil {
		return "", err
	}
	if ours == base {
		return theirs, t.do(ctx, "read-tree", "--reset", "-u", ours, theirs)
	}
	const conflicted = 1
	if err := t.do(ctx, "merge-recursive", "--no-renames", base, "--", ours, theirs); err != nil && exitCode(err) != conflicted {
		return "", err
	}
	now, _, err := t.standAside(ctx)
	return now.Files, err
}

// standAside is stand with a copy of the index, which leaves the agent's own as it is.
func (t *tree) standAside(ctx context.Context) (Standing, []string, error) {
	const aside = ".git/agentrt.index"
	kept := t.run.ledgerOf(t.Role) + ".index"
	err := errors.Join(t.root.RemoveAll(aside), t.root.RemoveAll(aside+".lock"))
	if err == nil && t.has(".git/index") {
		if err = t.keepIndex(kept); err == nil {
			err = t.restoreIndex(kept, aside)
		}
	}
	if err != nil {
		return Standing{}, nil, err
	}
	t.env = []string{"GIT_INDEX_FILE=" + filepath.Join(t.root.Name(), filepath.FromSlash(aside))}
	defer func() { t.env = nil }()
	return t.stand(ctx)
}
