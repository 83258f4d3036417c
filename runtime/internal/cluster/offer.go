package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

// An Offer asks for a place on any worker with a label.
type Offer struct {
	Label string `json:"label"`
	// Org is the org's name, by which a worker may decline.
	Org string `json:"org"`
	// Seat, if not empty, names what only one placement may hold at a time, such as one role of
	// one run, and must be unique on the server. Placing it again ends a placement that a killed
	// host has left, and waits until that worker has closed it or must have lost its lease. In
	// one process, close the earlier placement first.
	Seat string `json:"seat,omitempty"`
	// Detail is the caller's: what a worker needs to decide. Keep it small and free of secrets,
	// since every worker of the label sees it.
	Detail []byte `json:"detail,omitempty"`
}

// A ticket is an offer as it is queued. Release must stay readable by every version.
type ticket struct {
	Offer
	ID      string        `json:"id"`
	Host    string        `json:"host"`
	Release string        `json:"release"`
	Lease   time.Duration `json:"lease"`
}

func (t ticket) hostKey() string   { return "host." + token(cmp.Or(t.Seat, t.ID)) }
func (t ticket) workerKey() string { return "worker." + t.ID }

// Place queues an offer, and returns once a worker has accepted it. It outwaits any outage, so
// it fails only when ctx ends, the bus is closed, or the worker is lost at once ([ErrLost]).
// After it has returned, ctx no longer matters.
//
// Meanwhile it tells waiting, on the caller's goroutine, each new reason for the wait.
func (b *Bus) Place(ctx context.Context, offer Offer, waiting func(Wait)) (*Placement, error) {
	t := ticket{Offer: offer, ID: rand.Text(), Host: b.options.Name, Release: b.options.Release, Lease: b.options.Lease}
	var told Wait
	tell := func(w Wait) {
		if w != told && ctx.Err() == nil {
			told = w
			waiting(w)
		}
	}
	var p *Placement
	err := b.insist(ctx, 0, func(ctx context.Context) error {
		l, err := b.layOut(ctx)
		if err == nil {
			err = l.evict(ctx, t, tell)
		}
		if err == nil {
			p, err = l.newPlacement(ctx, t, hostSide)
		}
		if err != nil {
			tell(Wait{Unreachable, b.trouble(err).Error()})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	queued := &queuedOffer{layout: p.layout, ticket: t}
	if err := queued.await(ctx, p, tell); err != nil {
		p.end(err)
		queued.withdraw()
		p.Close()
		return nil, err
	}
	return p, nil
}

// evict ends the placement that holds t's seat, if its host never did.
func (l layout) evict(ctx context.Context, t ticket, tell func(Wait)) error {
	old, _, err := l.holding(ctx, t.hostKey())
	if err != nil || old.Placement == "" || old.Ended != "" || old.Placement == t.ID {
		return err
	}
	// The seat keeps the old placement's id, in case this host too is killed while it waits.
	old.Evicted = true
	if err := l.hold(ctx, t.hostKey(), old); err != nil {
		return err
	}
	for limit := time.Now().Add(hostSide.patience(old.Lease)); time.Now().Before(limit); {
		worker, _, err := l.holding(ctx, ticket{ID: old.Placement}.workerKey())
		if err != nil || worker.Placement == "" || worker.Ended != "" {
			return err
		}
		tell(Wait{Evicting, fmt.Sprintf("worker %s is stopping what it ran before the host's restart", worker.Name)})
		if !sleep.For(ctx, retryPause) {
			return ctx.Err()
		}
	}
	return nil
}

// A queuedOffer is the host's hold on a ticket in the work queue.
type queuedOffer struct {
	layout
	ticket ticket
	// sequence is 0 until the server has it.
	sequence uint64
}

// await keeps the offer in the queue until p has a worker.
func (q *queuedOffer) await(ctx context.Context, p *Placement, tell func(Wait)) error {
	for {
		err := q.keep(ctx)
		select {
		case <-p.lease.joined:
			return nil
		case <-p.Done():
			return p.Err()
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(min(time.Second, p.lease.period())):
		}
		switch {
		case q.conn.IsClosed():
			return errors.New("the connection to NATS was closed")
		case err != nil:
			tell(Wait{Unreachable, q.trouble(err).Error()})
		default:
			if wait, ok := q.callRoll(ctx, q.ticket, p.lease.joined); ok {
				tell(wait)
			}
		}
	}
}

// keep queues the ticket unless it is there. A second copy is harmless, since only one
// worker can ever take its lease.
func (q *queuedOffer) keep(ctx context.Context) error {
	ctx, cancel := q.attempt(ctx, requestTimeout)
	defer cancel()
	if q.sequence != 0 {
		if _, err := q.work.GetMsg(ctx, q.sequence); !errors.Is(err, jetstream.ErrMsgNotFound) {
			return err
		}
	}
	ack, err := q.js.Publish(ctx, workSubject(q.ticket.Label), encode(q.ticket))
	if err == nil {
		q.sequence = ack.Sequence
	}
	return err
}

func (q *queuedOffer) withdraw() {
	ctx, cancel := q.attempt(context.Background(), requestTimeout)
	defer cancel()
	if q.sequence != 0 {
		_ = q.work.DeleteMsg(ctx, q.sequence) // a worker drops an offer whose host has gone
	}
}
