package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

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
