package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// linger is how long a tenancy waits for another session, unless its worker wants the
// room. An API runner has one session for each turn.
const linger = time.Minute

// A tenancy is one role's stay on one worker, from the host's side.
type tenancy struct {
	placement *cluster.Placement
	terms     workspace.Terms
	tether    *workspace.Tether
	handouts  string
	// rehoused says that the role has yet to learn where its earlier handouts are here.
	rehoused atomic.Bool
	// first is the order that it was opened with.
	first machine.Order
	ids   atomic.Uint64
	// running has the goroutines that end with the placement. gone is closed after them.
	running sync.WaitGroup
	gone    chan struct{}

	showing sync.Mutex
	shows   *json.Encoder

	saving sync.Mutex
	// dirty says that a file may have changed since the last save began, and processes
	// counts those that could change one at any time.
	dirty     atomic.Bool
	processes atomic.Int32

	failing sync.Once
	mu      sync.Mutex
	failure error
	// leaving says that it takes no further station.
	leaving  bool
	stations map[uint64]*station
	relayed  map[string]bool
	// lingering is set while it has no station.
	lingering *time.Timer
}

// beginTenancy returns one with s as its station, or after an error one that is gone.
func beginTenancy(ctx context.Context, m Machine, p *cluster.Placement, s *station) (*tenancy, error) {
	t := &tenancy{
		placement: p, terms: m.Terms(nil), first: *s.order.Load(), gone: make(chan struct{}),
		stations: map[uint64]*station{}, relayed: map[string]bool{},
	}
	t.admit(s)
	spare := context.AfterFunc(ctx, p.Close) // an exchange cannot be cancelled
	err := t.begin(ctx, m, s.notify)
	if !spare() || err != nil {
		t.close()
		return t, cmp.Or(ctx.Err(), err)
	}
	t.running.Go(t.saveOften)
	return t, nil
}

func (t *tenancy) begin(ctx context.Context, m Machine, notify func(machine.Notice)) error {
	stream, err := t.placement.Open(news)
	if err != nil {
		return t.lose(err)
	}
	t.shows = json.NewEncoder(stream)
	t.running.Go(func() { t.hear(stream) })

	step := machine.Steps(notify)
	defer step("")
	if t.tether, err = m.Trees.Tether(ctx, m.Terms(step), t.first.Role, t); err != nil {
		t.tether = nil
		return err
	}
	files, _ := os.ReadDir(m.Handouts) // most roles have none
	t.rehoused.Store(len(files) > 0)
	for _, f := range files {
		if err := t.handOut(filepath.Join(m.Handouts, f.Name())); err != nil {
			return err
		}
	}
	return nil
}

// hear passes the worker's notices on.
func (t *tenancy) hear(stream io.Reader) {
	for in := newDecoder(stream); ; {
		var n to[machine.Notice]
		if err := in.next(&n); err != nil {
			_ = t.lose(err) // it has been told
			return
		}
		n.Body.Text = prompt.Clip(n.Body.Text, 2<<10)
		t.mu.Lock()
		t.leaving = t.leaving || n.Body.Kind == machine.Leaving || n.Body.Kind == machine.Lost
		stations := slices.Collect(maps.Values(t.stations))
		wanted := t.leaving || n.Body.Kind == machine.Evict
		t.mu.Unlock()
		if wanted {
			t.retire()
		}
		for _, s := range stations {
			if n.ID == 0 || n.ID == s.id {
				s.notify(n.Body)
			}
		}
	}
}

func (t *tenancy) admit(s *station) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.leaving {
		s.tenancy, s.id = t, t.ids.Add(1)
		t.stations[s.id] = s
		if t.lingering != nil {
			t.lingering.Stop()
			t.lingering = nil
		}
	}
	return !t.leaving
}

// leave takes a station away, once its work is saved. It does not repeat an earlier failure.
func (t *tenancy) leave(s *station) (err error) {
	if t.failed() == nil {
		err = t.save()
	}
	t.mu.Lock()
	if delete(t.stations, s.id); len(t.stations) == 0 {
		t.lingering = time.AfterFunc(linger, t.retire)
	}
	leaving := t.leaving
	t.mu.Unlock()
	if leaving {
		t.retire()
	}
	return err
}

// retire begins to end the tenancy if it is lingering. That may have to wait for a check.
func (t *tenancy) retire() {
	t.mu.Lock()
	lingering, sound := t.lingering, t.failure == nil
	t.lingering, t.leaving = nil, t.leaving || lingering != nil
	t.mu.Unlock()
	if lingering == nil {
		return
	}
	lingering.Stop()
	go func() {
		if sound {
			_ = t.tether.Untie(t.terms) // or else its role may later be warned of a loss that was none
		}
		t.close()
	}()
}

func (t *tenancy) close() {
	t.mu.Lock()
	t.leaving, t.stations = true, nil
	t.mu.Unlock()
	if t.tether != nil {
		t.tether.Cut()
	}
	t.placement.Close()
	t.running.Wait()
	close(t.gone)
}

func (t *tenancy) awaitGone(ctx context.Context, waiting func(reason string)) error {
	notable := time.After(time.Second)
	for {
		select {
		case <-t.gone:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-notable:
			waiting(fmt.Sprintf("it goes where %s goes, which has yet to leave worker %s", t.first.Role, t.Name()))
		}
	}
}

// lose ends the tenancy because the worker does not answer, and returns the reason.
func (t *tenancy) lose(cause error) error {
	return t.fail(fmt.Errorf("its worker %s was lost, and with it any changes to files since they were last saved: %w", t.Name(), cmp.Or(t.placement.Err(), cause)))
}

// fail returns the first reason that it was given, once every station has been told that.
func (t *tenancy) fail(reason error) error {
	t.failing.Do(func() {
		t.mu.Lock()
		t.failure, t.leaving = reason, true
		stations := slices.Collect(maps.Values(t.stations))
		t.mu.Unlock()
		for _, s := range stations {
			s.notify(machine.Notice{Kind: machine.Lost, Text: reason.Error()})
		}
		go func() {
			t.placement.Close() // which close waits for
			t.retire()
		}()
	})
	return t.failure
}

// failed is like fail, but nil for a tenancy that is sound.
func (t *tenancy) failed() error {
	t.mu.Lock()
	failure := t.failure
	t.mu.Unlock()
	if failure == nil {
		return nil
	}
	return t.fail(failure)
}

// call fails the tenancy if there is no answer.
func call[Q, A any](ctx context.Context, t *tenancy, m method[Q, A], q Q) (A, error) {
	if err := t.failed(); err != nil {
		return *new(A), err
	}
	got, broken := m.ask(ctx, t.placement, q)
	if broken != nil {
		return *new(A), t.lose(broken)
	}
	return got.Value, got.err()
}
