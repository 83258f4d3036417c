package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

// A side is one end of a placement.
type side string

const (
	hostSide   side = "host"
	workerSide side = "worker"
)

func (s side) other() side {
	if s == hostSide {
		return workerSide
	}
	return hostSide
}

// patience is how long a side goes without contact. The host's extra third is the worker's
// time to stop its agents.
func (s side) patience(lease time.Duration) time.Duration {
	if s == hostSide {
		return lease + lease/3
	}
	return lease
}

// A holding is the value of one side's key in the lease bucket.
type holding struct {
	Placement string        `json:"placement"`
	Name      string        `json:"name"`
	Lease     time.Duration `json:"lease"`
	// Ended is why the side has left.
	Ended string `json:"ended,omitempty"`
	// Flushed says that its last frame tells of that too, after all that it wrote.
	Flushed bool `json:"flushed,omitempty"`
	// Evicted is set by the successor of a host that was killed.
	Evicted bool `json:"evicted,omitempty"`
}

func (h holding) stands(placement string) bool {
	return h.Placement == placement && h.Ended == "" && !h.Evicted
}

// holding returns the zero value for a key that is not there.
func (l layout) holding(ctx context.Context, key string) (h holding, revision uint64, err error) {
	entry, err := l.leases.Get(ctx, key)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return h, 0, nil
	} else if err != nil {
		return h, 0, err
	}
	err = json.Unmarshal(entry.Value(), &h)
	return h, entry.Revision(), err
}

func (l layout) hold(ctx context.Context, key string, h holding) error {
	_, err := l.leases.Put(ctx, key, encode(h))
	return err
}

// A lease is a pair of keys. Each side renews its own and reads the other's, and measures on its
// own clock how long either has failed, so no two clocks need agree. A worker dates what it learns
// to the earliest moment that it can have happened and a host to the latest, which is why the
// worker always gives up first.
type lease struct {
	layout
	ticket     ticket
	side       side
	own, peers string
	// joined is closed once the other side is known. No time runs before that.
	joined chan struct{}

	mu   sync.Mutex
	peer string
	// renewed is when this side last wrote, and heard when the other did.
	renewed, heard time.Time
}

// takeLease fails with [jetstream.ErrKeyExists] for every worker but the first.
func (l layout) takeLease(ctx context.Context, t ticket, s side) (*lease, error) {
	e := &lease{layout: l, ticket: t, side: s, own: t.hostKey(), peers: t.workerKey(), joined: make(chan struct{})}
	if s == hostSide {
		return e, l.hold(ctx, e.own, e.mine())
	}
	e.own, e.peers = e.peers, e.own
	e.join(t.Host)
	_, err := l.leases.Create(ctx, e.own, encode(e.mine()))
	return e, err
}

func (e *lease) mine() holding {
	return holding{Placement: e.ticket.ID, Name: e.options.Name, Lease: e.ticket.Lease}
}

func (e *lease) period() time.Duration { return e.ticket.Lease / 10 }

// timeout bounds one request, so that there is time for more.
func (e *lease) timeout() time.Duration { return e.ticket.Lease / 4 }

func (e *lease) join(peer string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !closed(e.joined) {
		e.peer, e.renewed, e.heard = peer, time.Now(), time.Now()
		close(e.joined)
	}
}

// left returns how long the lease still holds, or why it does not.
func (e *lease) left() (time.Duration, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	patience := e.side.patience(e.ticket.Lease)
	if !closed(e.joined) {
		return patience, nil
	}
	own, peer := age(e.renewed), age(e.heard)
	switch {
	case max(own, peer) < patience:
		return patience - max(own, peer), nil
	case own > patience/2:
		return 0, fmt.Errorf("%w: this %s was out of touch with the NATS server for %v", ErrLost, e.side, own.Round(time.Second))
	}
	return 0, fmt.Errorf("%w: %s %s gave no sign of life for %v", ErrLost, e.side.other(), e.peer, peer.Round(time.Second))
}

// age also counts the time that a machine has slept, which the monotonic clock may leave out.
func age(t time.Time) time.Duration { return max(time.Since(t), time.Since(t.Round(0))) }

// keep renews the lease until ctx ends, or returns how the other side has left.
func (e *lease) keep(ctx context.Context) error {
	var seen uint64
	for looked := time.Now(); sleep.For(ctx, e.period()); {
		var began time.Time
		var peer holding
		var revision uint64
		err := e.insist(ctx, e.timeout(), func(ctx context.Context) (err error) {
			began = time.Now()
			if err = e.hold(ctx, e.own, e.mine()); err == nil {
				peer, revision, err = e.holding(ctx, e.peers)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%w: %w", ErrLost, err)
		}
		if revision != 0 {
			e.join(peer.Name)
		}
		if _, err := e.left(); err != nil {
			return err
		}
		e.mu.Lock()
		renewed, heard := began, looked
		if e.side == hostSide {
			renewed, heard = time.Now(), time.Now()
		}
		if e.renewed = renewed; revision != seen {
			e.heard = heard
		}
		name := e.peer
		e.mu.Unlock()
		switch {
		case peer.stands(e.ticket.ID), revision == 0 && seen == 0:
		case peer.Placement != e.ticket.ID, peer.Evicted:
			return fmt.Errorf("%w: %s %s has let it go", ErrLost, e.side.other(), name)
		case !peer.Flushed:
			return fmt.Errorf("%w: %s %s reports: %s", ErrLost, e.side.other(), name, peer.Ended)
		}
		seen, looked = revision, began
	}
	return nil
}

// release tells the other side, and a successor, that this one has left.
func (e *lease) release(ctx context.Context, why error, flushed bool) error {
	h := e.mine()
	h.Ended, h.Flushed = why.Error(), flushed
	return e.hold(ctx, e.own, h)
}
