package workspace

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// recover finishes or undoes the step that the ledger says was under way.
func (t *tree) recover(ctx context.Context) error {
	if err := t.mendGit(ctx); err != nil {
		return err
	}
	if t.Away.Undo != nil {
		return t.undoIncoming(ctx)
	}
	if t.Install.Running {
		tracked, err := t.listLocks(ctx)
		if err == nil {
			err = t.noteProducts(ctx, tracked)
		}
		if err != nil {
			return err
		}
	}
	if t.Landing != "" {
		head, err := t.run.head(ctx)
		if err != nil {
			return err
		}
		switch landed, err := t.run.repo.holds(ctx, head, t.Landing); {
		case err != nil:
			return err
		case landed:
			return t.landed(ctx)
		}
		t.Landing = ""
	}
	if t.Rewind != nil {
		return t.rewind(ctx)
	}
	return t.save()
}

// rewind takes the tree to where its ledger's Rewind says.
func (t *tree) rewind(ctx context.Context) error {
	// A reset removes only the files that the index knows of.
	if t.Rewind.From != t.Rewind.To {
		if err := t.do(ctx, "read-tree", "--reset", t.Rewind.From); err != nil {
			return err
		}
	}
	if err := t.do(ctx, "reset", "--quiet", "--hard", t.Rewind.To); err != nil {
		return err
	}
	t.Install.undone()
	t.Rewind = nil
	return t.save()
}

// mendGit makes git usable in a role's tree, whatever was killed there or done to its
// .git. It changes none of the files that are worked on.
func (t *tree) mendGit(ctx context.Context) error {
	if info, err := t.root.Lstat(".git"); err != nil || !info.IsDir() || !t.has(".git/HEAD") {
		return t.replaceGit(ctx)
	}
	if alternates := ".git/objects/info/alternates"; !t.reads(alternates, t.alternates()) {
		if err := t.write(alternates, strings.NewReader(t.alternates()), 0o644); err != nil {
			return err
		}
	}
	for _, name := range []string{"index", "HEAD", "ORIG_HEAD", "AUTO_MERGE", "packed-refs", "refs/heads/agentrt/" + t.name()} {
		if err := breakLock(ctx, t.root, ".git/"+name+".lock"); err != nil {
			return err
		}
	}
	return nil
}

// salvageMark follows a tree's name in that of a folder with a .git that it once had.
const salvageMark = "git-"

// replaceGit starts the tree's history again from its base. What there was of a .git
// is kept with the run, unless it is one that the host had only begun to lay out.
func (t *tree) replaceGit(ctx context.Context) error {
	if info, err := t.root.Lstat(".git"); err == nil && (!info.IsDir() || t.has(".git/HEAD") || t.has(".git/index")) {
		salvage, err := os.MkdirTemp(t.run.dir.Trees(), t.name()+salvageMark)
		if err == nil {
			err = os.Rename(filepath.Join(t.root.Name(), ".git"), filepath.Join(salvage, ".git"))
		}
		if err != nil {
			return err
		}
	}
	if err := t.layOut(t.Base); err != nil || t.Rewind != nil && t.Rewind.To == t.Base {
		return err
	}
	return t.do(ctx, "read-tree", t.Base)
}
