package workspace

import (
	"context"
	"fmt"
	"strings"
	"sync"
)

// supply sends a worker what it lacks of the repository, and of workspace.copy. It
// returns the commit up to which the worker then has the run's branch.
func (r *Trees) supply(ctx context.Context, w Worker) (head string, err error) {
	// Roles that arrive together would each send the whole history.
	lock, _ := r.supplying.LoadOrStore(w.Name(), &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()

	l := r.snapshot()
	l.Template.Objects = nil
	has, err := w.Open(ctx, Outline{
		Head: l.Head, Template: l.Template, Prefix: r.repo.Prefix, Setup: r.settings.Setup, Copy: r.settings.Copy, Ports: r.settings.Ports,
	})
	if err == nil && has.Head != l.Head {
		err = r.stock(ctx, w, l.Head, has.Head)
	}
	if err != nil {
		return "", err
	}
	copies, err := r.copies()
	if err != nil || len(copies) == 0 && has.Copies == "" || copies.id() == has.Copies {
		return l.Head, err
	}
	archive, err := newSpool(r.dir.Ledgers())
	if err != nil {
		return "", err
	}
	defer archive.discard()
	if err := copies.archive(archive, r.repo.Top); err != nil {
		return "", fmt.Errorf("workspace.copy: %w\n  make it readable, or take it off the list", err)
	}
	return l.Head, w.Copy(ctx, copies.id(), archive.filled())
}

func (r *Trees) stock(ctx context.Context, w Worker, head, has string) error {
	want, have := []string{head}, []string{has}
	known := objectID.MatchString(has)
	if known {
		var err error
		if known, err = r.repo.holds(ctx, head, has); err != nil {
			return err
		}
	}
	if !known {
		have = nil
		for tag := range strings.Lines(r.ledger.Template.Tags) {
			want = append(want, strings.Fields(tag)[0])
		}
	}
	pack, err := newSpool(r.dir.Ledgers())
	if err != nil {
		return err
	}
	defer pack.discard()
	if _, err := r.repo.git(ctx, packing(pack, want, have)); err != nil {
		return err
	}
	return w.Stock(ctx, head, pack.filled())
}
