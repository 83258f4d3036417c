package workspace

import (
	"context"
	"fmt"
)

// check passes a commit at once if the same files were the last to pass.
func (r *Trees) check(ctx context.Context, terms Terms, commit, files string) error {
	if r.settings.Check == "" && r.settings.Setup == "" {
		return nil
	}
	passed := fmt.Sprintf("%s %q %q", files, r.settings.Setup, r.settings.Check)
	if r.snapshot().Passed == passed {
		return nil
	}
	if err := r.try(ctx, terms, commit, r.settings.Check); err != nil {
		return err
	}
	return r.note(func(l *runLedger) { l.Passed = passed })
}

// try sets up the merge tree with a commit, and runs check there unless it is empty.
func (r *Trees) try(ctx context.Context, terms Terms, commit, check string) error {
	return r.hold(ctx, terms, "", func(t *tree) error {
		if err := t.checkOut(ctx, commit); err != nil {
			return fmt.Errorf("check out the run's work in %s: %w\n  delete that folder, and it is made again", t.root.Name(), unmendable(err))
		}
		if err := t.install(ctx); err != nil || check == "" {
			return err
		}
		return terms.shell(ctx, t.place(), r.dir.TreeLock(""), "check", check)
	})
}

// checkOut leaves the merge tree with the files of a commit, and besides them only
// what is ignored or was set up. The last check may have done anything to the .git, so
// that is made anew, with an index that the host kept so as not to write every file.
func (t *tree) checkOut(ctx context.Context, commit string) error {
	t.Install.Running = false // what a killed setup left is cleaned away
	if err := t.emptyGit(); err != nil {
		return err
	}
	if err := t.layOut(commit); err != nil {
		return err
	}
	index := t.run.ledgerOf("") + ".index"
	if t.Rewind == nil {
		if err := t.restoreIndex(index, ".git/index"); err != nil {
			return err
		}
	}
	t.Install.undone()
	t.Base, t.Rewind = commit, &rewind{From: commit, To: commit}
	if err := t.save(); err != nil {
		return err
	}
	if err := t.do(ctx, "reset", "--quiet", "--hard"); err != nil {
		return err
	}
	if err := t.do(ctx, "clean", "--quiet", "-ffd"); err != nil {
		return err
	}
	if err := t.keepIndex(index); err != nil {
		return err
	}
	t.Rewind = nil
	return t.save()
}
