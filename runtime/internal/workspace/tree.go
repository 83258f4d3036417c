package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

// A tree is one checkout, while one call has it to itself.
type tree struct {
	run   *Trees
	terms Terms
	root  *os.Root
	turn  *turn
	// env is added to that of its git.
	env []string
	treeLedger
}

// A treeLedger is what the host knows of a tree, and keeps outside it.
type treeLedger struct {
	// Role is spelt as in the org file. It is empty for the merge tree.
	Role string `json:"role,omitempty"`
	// Base is the newest commit of the run's branch that the tree has taken in.
	Base string `json:"base"`
	// Task is the one that its unmerged work is for, if any.
	Task string `json:"task,omitempty"`
	// Given is set once that work has gone to another role, and identifies the files
	// as they were then.
	Given string `json:"given,omitempty"`
	// Conflicts are the files that may still have markers.
	Conflicts []string `json:"conflicts,omitempty"`
	// SentBack is the answer to the last check that met a conflict.
	SentBack *Conflict `json:"sent_back,omitempty"`

	// Rewind is set while the files are being changed, and says how to undo that.
	Rewind *rewind `json:"rewind,omitempty"`
	// Landing is a commit of the tree's work that may have reached the run's branch.
	Landing string `json:"landing,omitempty"`

	Install install `json:"install"`
	Away    away    `json:"away,omitzero"`
}

// A rewind takes a tree to commit To. Its files are those of To or of From.
type rewind struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func (t *tree) name() string { return filepath.Base(t.run.dir.Tree(t.Role)) }

func (t *tree) place() Place { return t.run.Place(t.Role) }

func (r *Trees) ledgerOf(role string) string {
	return filepath.Join(r.dir.Ledgers(), filepath.Base(r.dir.Tree(role))+".json")
}

func (t *tree) save() error { return atomicfile.WriteJSON(t.run.ledgerOf(t.Role), t.treeLedger) }

// A turn is the right to use a tree.
type turn struct {
	// taken has a token while someone has it.
	taken chan struct{}
	// quiet says that nothing which an earlier host started there is left.
	quiet bool
	// ahead says that the tree may have changed since its last exchange with an outpost.
	ahead bool

	// These need no turn. checking says that the holder waits for a check.
	tether   atomic.Pointer[Tether]
	checking atomic.Bool
}

func (r *Trees) awaitTurn(ctx context.Context, terms Terms, role string) (*turn, error) {
	r.mu.Lock()
	folder := r.dir.Tree(role)
	if r.turns[folder] == nil {
		r.turns[folder] = &turn{taken: make(chan struct{}, 1)}
	}
	turn := r.turns[folder]
	r.mu.Unlock()

	select {
	case turn.taken <- struct{}{}:
	default:
		terms.waiting("the check or setup of " + role + "'s checkout")
		select {
		case turn.taken <- struct{}{}:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if !turn.quiet {
		if err := proc.AwaitGone(ctx, r.dir.TreeLock(role)); err != nil {
			<-turn.taken
			return nil, err
		}
		turn.quiet = true
	}
	return turn, nil
}

// hold calls use with a tree that nobody else uses meanwhile. Its folder exists, and
// may be empty.
func (r *Trees) hold(ctx context.Context, terms Terms, role string, use func(*tree) error) error {
	turn, err := r.awaitTurn(ctx, terms, role)
	if err != nil {
		return err
	}
	defer func() { <-turn.taken }()
	folder := r.dir.Tree(role)
	t := &tree{run: r, terms: terms, turn: turn}
	_, err = os.Lstat(folder)
	if errors.Is(err, os.ErrNotExist) {
		head := r.snapshot().Head
		t.treeLedger = treeLedger{Role: role, Base: head, Rewind: &rewind{From: head, To: head}}
		if err = t.save(); err == nil {
			err = os.MkdirAll(folder, 0o700)
		}
	} else if err == nil {
		if err = atomicfile.ReadJSON(r.ledgerOf(role), &t.treeLedger); err == nil && t.Base == "" {
			err = fmt.Errorf("the record of the checkout %s is gone\n  move that folder out of the way", folder)
		}
	}
	if err != nil {
		return err
	}
	if t.root, err = os.OpenRoot(folder); err != nil {
		return err
	}
	defer t.root.Close()
	return use(t)
}

// enter is hold for a role's tree, which it makes, or mends after a kill.
func (r *Trees) enter(ctx context.Context, terms Terms, role string, use func(*tree) error) error {
	return r.hold(ctx, terms, role, func(t *tree) error {
		if t.Rewind != nil || t.Landing != "" || t.Install.Running || t.Away.Undo != nil {
			if err := t.recover(ctx); err != nil {
				return err
			}
		}
		defer t.share(ctx)
		return use(t)
	})
}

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

// rewind carries out the ledger's.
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
