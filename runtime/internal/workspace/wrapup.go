package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/home"
)

// A Summary is what a run leaves in the user's repository.
type Summary struct {
	// Files are those that its branch has changed, and Stat is git's line about them.
	Files []string
	Stat  string
	Kept  []Kept
}

// Kept is work that was not merged. It is on a Branch, or where a branch could not
// hold it, in the checkout at Path.
type Kept struct{ Role, Task, Branch, Path string }

// WrapUp shelves what is unmerged, and removes each tree that then holds nothing more.
// No agent may be at work. The summary is good also after an error.
func (r *Trees) WrapUp(ctx context.Context, terms Terms) (Summary, error) {
	var sum Summary
	roles, err := r.roles()
	problems := []error{err}
	for _, role := range roles {
		var task string
		var more bool
		err := r.enter(ctx, terms, role, func(t *tree) (err error) {
			role, task = t.Role, t.Task
			more, err = t.vacate(ctx)
			return err
		})
		if err == nil && !more {
			err = r.remove(role)
		} else {
			sum.Kept = append(sum.Kept, Kept{Role: role, Task: task, Path: r.dir.Tree(role)})
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("the checkout of %s: %w", role, err))
		}
	}
	_, salvaged, err := listTrees(r.dir)
	sum.Kept, problems = append(sum.Kept, salvaged...), append(problems, err)
	for _, s := range r.snapshot().Shelves {
		sum.Kept = append(sum.Kept, Kept{Role: s.Role, Task: s.Task, Branch: s.Branch})
	}
	problems = append(problems, r.hold(ctx, terms, "", func(*tree) error { return nil }), r.remove(""))

	head, err := r.head(ctx)
	if err == nil && head != r.ledger.Base {
		if sum.Files, err = r.repo.changed(ctx, r.ledger.Base, head); err == nil {
			sum.Stat, err = r.repo.git(ctx, args("diff-tree", "-r", "--find-renames", "--shortstat", r.ledger.Base, head))
			sum.Stat = strings.TrimSpace(sum.Stat)
		}
	}
	return sum, errors.Join(append(problems, err)...)
}

// vacate shelves the tree's work, and reports whether it has more than a shelf can
// take: another branch or worktree, a stash, a repository within it, or changes to a
// submodule.
func (t *tree) vacate(ctx context.Context) (more bool, err error) {
	w, err := t.commit(ctx)
	if err != nil {
		return true, err
	}
	if _, err := t.shelve(ctx, w); err != nil {
		return true, err
	}
	aside, err := t.git(ctx, args("rev-list", "-1", "--branches", "--glob=refs/stas[h]", "^HEAD", "^"+t.run.snapshot().Head))
	if err != nil || aside != "" || len(w.nested) > 0 || t.has(".git/worktrees") {
		return true, err
	}
	return t.hasSubmodules(ctx)
}

// hasSubmodules reports whether any is checked out. The host cannot ask git about
// their state without obeying their configuration.
func (t *tree) hasSubmodules(ctx context.Context) (bool, error) {
	out, err := t.git(ctx, args("ls-files", "-z", "--stage"))
	for _, entry := range records(out) {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000 ") && t.has(path+"/.git") {
			return true, nil
		}
	}
	return false, err
}

// remove renames a tree first, so that half of one is never taken for work.
func (r *Trees) remove(role string) error {
	folder := r.dir.Tree(role)
	gone := folder + "gone"
	if err := home.RemoveAll(gone); err != nil {
		return err
	}
	if err := os.Rename(folder, gone); err != nil {
		return err
	}
	return home.RemoveAll(gone)
}

// Remaining returns the checkouts that roles still have in a run's folder. After
// [Trees.WrapUp] they hold work that is nowhere else.
func Remaining(dir home.Run) (paths []string, err error) {
	roles, salvaged, err := listTrees(dir)
	for _, role := range roles {
		paths = append(paths, dir.Tree(role))
	}
	for _, kept := range salvaged {
		paths = append(paths, kept.Path)
	}
	return paths, err
}
