package workspace

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// A Conflict is work that git could not merge. Its author's tree is in the middle of
// that merge.
type Conflict struct {
	// Paths start at the workspace's folder.
	Paths []string `json:"paths"`
	// Output is what git said of them.
	Output string `json:"output"`
	// Check is the number of the check that met it.
	Check int `json:"check"`
}

func (c *Conflict) Error() string { return "there are conflicts in " + mention(c.Paths, 20) }

// merge brings a commit into a tree whose work is committed as w, and updates w. It
// leaves the ledger to be saved, and until it is a kill undoes the merge.
func (t *tree) merge(ctx context.Context, w *work, commit string) (*Conflict, error) {
	if err := t.clearWay(ctx, w.commit, commit); err != nil {
		return nil, err
	}
	t.Rewind = &rewind{From: commit, To: w.commit}
	if err := t.save(); err != nil {
		return nil, err
	}
	out, err := t.git(ctx, args("merge", "--no-edit", "--no-stat", "--no-verify", "--message", hostCommit, commit))
	if err != nil && exitCode(err) < 0 {
		return nil, err
	}
	t.Rewind = nil
	if err == nil {
		return nil, t.identify(ctx, w)
	}
	changes, statusErr := t.status(ctx)
	conflict := &Conflict{}
	for _, c := range changes {
		if c.unmerged() {
			t.Conflicts, conflict.Paths = append(t.Conflicts, c.path), append(conflict.Paths, t.run.relative(c.path))
		}
	}
	if len(conflict.Paths) == 0 {
		// Git refused to begin, so there is nothing to undo.
		return nil, errors.Join(err, statusErr, t.save())
	}
	for line := range strings.Lines(out) {
		if strings.HasPrefix(line, "CONFLICT") && len(conflict.Output) < outputKept {
			conflict.Output += line
		}
	}
	conflict.Output = strings.TrimSpace(conflict.Output)
	return conflict, nil
}

// catchUp merges the run's branch, at head, as merge does.
func (t *tree) catchUp(ctx context.Context, w *work, head string) (conflict *Conflict, err error) {
	if w.since != head {
		w.since = head
		conflict, err = t.merge(ctx, w, head)
	}
	if err == nil {
		t.Base = head
	}
	return conflict, err
}

// markers returns the conflict that is still written in the files, or nil.
func (t *tree) markers(ctx context.Context) (*Conflict, error) {
	if len(t.Conflicts) == 0 {
		return nil, nil
	}
	if err := t.mendGit(ctx); err != nil {
		return nil, err
	}
	// Lines that only look like markers, and were there before, are in no difference.
	out, err := t.git(ctx, args("diff-index", "-z", "--name-only", "--ignore-submodules=all", "--diff-filter=d", "-G^(<{7,}|>{7,})( |$)", t.Base))
	if err != nil {
		return nil, err
	}
	conflict := &Conflict{Output: "These files still have conflict markers (<<<<<<< and >>>>>>>)."}
	for _, path := range records(out) {
		if slices.Contains(t.Conflicts, path) {
			conflict.Paths = append(conflict.Paths, t.run.relative(path))
		}
	}
	if len(conflict.Paths) == 0 {
		t.Conflicts = nil
		return nil, nil
	}
	return conflict, nil
}

// either makes one error of the results of a step that may meet a conflict.
func either(conflict *Conflict, err error) error {
	if err == nil && conflict != nil {
		return conflict
	}
	return err
}
