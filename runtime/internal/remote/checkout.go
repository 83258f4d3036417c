package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// savePeriod bounds what is lost with a worker in the middle of a long turn.
const savePeriod = time.Minute

func (t *tenancy) save() error {
	t.saving.Lock()
	defer t.saving.Unlock()
	if err := t.failed(); err != nil {
		return err
	}
	if busy := t.processes.Load() > 0; !t.dirty.Swap(false) && !busy {
		return nil
	}
	if err := t.tether.Save(t.terms); err != nil {
		return t.fail(t.unsaved(err))
	}
	return nil
}

func (t *tenancy) saveOften() {
	for {
		select {
		case <-t.placement.Done():
			return
		case <-time.After(savePeriod):
		}
		t.mu.Lock()
		working := slices.ContainsFunc(slices.Collect(maps.Values(t.stations)), func(s *station) bool { return !s.idle.Load() })
		t.mu.Unlock()
		if working {
			_ = t.save() // its stations have been told
		}
	}
}

func (t *tenancy) unsaved(err error) error {
	return fmt.Errorf("its checkout on worker %s could not be kept like the host's: %w", t.Name(), err)
}

// The rest makes a tenancy a [workspace.Worker].

func (t *tenancy) Name() string { return t.placement.Peer() }

func (t *tenancy) Fail(err error) { _ = t.fail(t.unsaved(err)) }

func (t *tenancy) Open(ctx context.Context, o workspace.Outline) (workspace.Stores, error) {
	got, err := call(ctx, t, open, opening{t.first, o})
	t.handouts = prompt.Line(got.Handouts)
	return got.Stores, err
}

func (t *tenancy) Stock(ctx context.Context, head string, pack io.ReadSeeker) error {
	return t.ship(ctx, stock, head, pack)
}

func (t *tenancy) Copy(ctx context.Context, id string, archive io.ReadSeeker) error {
	return t.ship(ctx, copyIn, id, archive)
}

func (t *tenancy) ship(ctx context.Context, m method[shipment, none], id string, content io.ReadSeeker) error {
	blob, err := put(ctx, t.placement, content)
	if err == nil {
		_, err = call(ctx, t, m, shipment{id, blob})
	}
	return t.blame(err)
}

func (t *tenancy) Exchange(ctx context.Context, d workspace.Delivery, pack io.ReadSeeker, back io.Writer) (workspace.Return, error) {
	var got returned
	blob, err := put(ctx, t.placement, pack)
	if err == nil {
		got, err = call(ctx, t, exchange, delivery{d, blob})
	}
	if err == nil {
		err = fetch(ctx, t.placement, got.Blob)(back)
	}
	return got.Return, t.blame(err)
}

// blame tells a transfer that failed with the placement from one that failed by itself.
func (t *tenancy) blame(err error) error {
	if errors.Is(err, cluster.ErrLost) || errors.Is(err, cluster.ErrClosed) {
		return t.lose(err)
	}
	return err
}
