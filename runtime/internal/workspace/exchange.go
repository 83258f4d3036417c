package workspace

import (
	"context"
	"io"
	"slices"
	"time"
)

// share passes on to the outpost, if there is one, what the host has done to the tree.
func (t *tree) share(ctx context.Context) {
	if th := t.turn.tether.Load(); th != nil && t.turn.ahead && t.Rewind == nil {
		if err := t.exchange(ctx, th); err != nil {
			th.Cut()
			th.worker.Fail(err)
		}
	}
}

// exchange leaves the tree and its outpost alike. One that is cut off at any point loses
// nothing, and is made up for by the next.
func (t *tree) exchange(ctx context.Context, th *Tether) (err error) {
	// Were it given up, the worker might carry it out after the next.
	ctx = context.WithoutCancel(ctx)
	there, err := newSpool(t.run.dir.Ledgers())
	if err != nil {
		return err
	}
	defer there.discard()
	back, err := newSpool(t.run.dir.Ledgers())
	if err != nil {
		return err
	}
	defer back.discard()

	d := Delivery{Accord: t.Away.Accord, Now: t.Away.Accord.Standing, Base: t.Base, Task: t.Task}
	if t.turn.ahead {
		if err := t.mendGit(ctx); err != nil {
			return err
		}
		if d.Now, _, err = t.stand(ctx); err != nil {
			return err
		}
		if _, err := t.git(ctx, packing(there, append(d.Now.ids(), d.Base), th.held)); err != nil {
			return err
		}
	}
	got, err := th.worker.Exchange(ctx, d, there.filled(), back)
	if err != nil {
		return err
	}
	if got.Standing != d.Now {
		if err := t.takeIn(ctx, d.Now, got.Standing, back.filled()); err != nil {
			return err
		}
	}

	was := t.Away
	t.Away = away{
		Accord: Accord{got.Standing, got.Outpost, d.Accord.Number + 1}, Worker: th.worker.Name(), Nested: got.Nested,
		Saved: time.Now(), Lapse: was.Lapse,
	}
	if got.Outpost != was.Accord.Outpost && was.Lapse.IsZero() {
		t.Away.Lapse = was.Saved
	}
	t.Conflicts = slices.Compact(slices.Sorted(slices.Values(append(t.Conflicts, got.Conflicts...))))
	if err := t.save(); err != nil {
		return err
	}
	th.held, t.turn.ahead = append(got.ids(), th.held[len(th.held)-1]), false
	return nil
}

// takeIn makes a tree that stands at from stand at to. It leaves the ledger to be saved,
// and until it is, the next use of the tree undoes it.
func (t *tree) takeIn(ctx context.Context, from, to Standing, pack io.Reader) error {
	if err := to.check(); err != nil {
		return err
	}
	if err := t.unpack(ctx, pack, "--strict"); err != nil {
		return err
	}
	t.Away.Undo, t.Away.Incoming = &from, to.Files
	if err := t.save(); err != nil {
		return err
	}
	if to.Files != from.Files {
		if err := t.do(ctx, "read-tree", "--reset", "-u", to.Files); err != nil {
			return unmendable(err)
		}
	}
	if to.Head == from.Head && to.Merging == from.Merging {
		return nil
	}
	return t.point(ctx, to)
}

// undoIncoming puts the tree back as it stood before a takeIn that was cut off.
func (t *tree) undoIncoming(ctx context.Context) error {
	// A reset removes only the files that the index knows of. If git cannot read these,
	// then it has written none.
	_ = t.do(ctx, "read-tree", "--reset", t.Away.Incoming)
	if err := t.do(ctx, "read-tree", "--reset", "-u", t.Away.Undo.Files); err != nil {
		return err
	}
	if err := t.point(ctx, *t.Away.Undo); err != nil {
		return err
	}
	t.Away.Undo, t.Away.Incoming = nil, ""
	return t.save()
}
