package cluster

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

var (
	// ErrLost is wrapped by the error of a placement whose lease has run out or was taken away.
	ErrLost = errors.New("the lease was lost")
	// ErrClosed is the error of a placement that either side has closed.
	ErrClosed = errors.New("the placement was closed")
)

// A Placement is one end of an accepted offer. Its methods are safe for concurrent use.
// Each side must Close it, also after it is lost.
type Placement struct {
	layout layout
	ticket ticket
	lease  *lease
	link   *link
	mux    *yamux.Session

	ctx     context.Context
	end     context.CancelCauseFunc
	running sync.WaitGroup
	close   sync.Once

	mu       sync.Mutex
	backlogs map[string]chan *Stream
	blobs    []string
}

func (l layout) newPlacement(ctx context.Context, t ticket, s side) (*Placement, error) {
	lease, err := l.takeLease(ctx, t, s)
	if err != nil {
		return nil, err
	}
	p := &Placement{layout: l, ticket: t, lease: lease, backlogs: map[string]chan *Stream{}}
	p.link = newLink(p)
	// The lease alone decides when the other side is gone.
	config := &yamux.Config{
		AcceptBacklog: backlog, MaxStreamWindowSize: window, LogOutput: io.Discard,
		KeepAliveInterval: time.Hour, ConnectionWriteTimeout: time.Hour,
	}
	open := yamux.Client
	if s == workerSide {
		open = yamux.Server
	}
	if p.mux, err = open(p.link, config); err != nil {
		return nil, err
	}
	p.ctx, p.end = context.WithCancelCause(context.Background())
	for _, part := range []func(context.Context) error{lease.keep, p.link.send, p.listen, p.expire, p.route} {
		p.running.Go(func() {
			if err := part(p.ctx); err != nil {
				p.end(err)
			}
		})
	}
	return p, nil
}

// listen receives until the other side closes, and lets the streams have all that it wrote.
func (p *Placement) listen(ctx context.Context) error {
	if err := p.link.receive(ctx); err != nil {
		return err
	}
	_ = p.link.deliver.Close() // a pipe's never fails
	<-p.mux.CloseChan()
	return ErrClosed
}

// expire ends the placement when the lease runs out, and the streams when the placement ends.
func (p *Placement) expire(ctx context.Context) error {
	defer p.mux.Close()
	for {
		left, err := p.lease.left()
		if err != nil {
			p.end(err)
		}
		if !sleep.For(ctx, min(left, p.lease.period())) {
			return nil
		}
	}
}

// check is like Err, but does not depend on a timer's having fired.
func (p *Placement) check() error {
	if _, err := p.lease.left(); err != nil {
		p.end(err)
	}
	return context.Cause(p.ctx)
}

// ID is unique, and the same on both sides.
func (p *Placement) ID() string { return p.ticket.ID }

// Offer is what was accepted.
func (p *Placement) Offer() Offer { return p.ticket.Offer }

// Peer is the name of the other side.
func (p *Placement) Peer() string {
	p.lease.mu.Lock()
	defer p.lease.mu.Unlock()
	return p.lease.peer
}

// Done is closed when the placement is lost, or closed by either side. A worker must then stop
// all that it runs for it, and Close it after that.
func (p *Placement) Done() <-chan struct{} { return p.ctx.Done() }

// Context ends with the placement, and has Err as its cause.
func (p *Placement) Context() context.Context { return p.ctx }

// Err is nil while the placement holds. After that it is [ErrClosed], or wraps [ErrLost] and
// says why in words for the operator.
func (p *Placement) Err() error { return p.check() }

// Close ends the placement and removes it from the server. Unless the lease is lost, the other
// side can still read all that was written before, for which Close waits out an outage.
func (p *Placement) Close() {
	p.close.Do(func() {
		_ = p.mux.Close() // it never fails
		select {
		case <-p.link.flushed:
		case <-p.Done():
		}
		p.end(ErrClosed)
		p.running.Wait()

		ctx, cancel := p.layout.attempt(context.Background(), requestTimeout)
		defer cancel()
		flushed := closed(p.link.flushed) && errors.Is(p.Err(), ErrClosed)
		_ = p.lease.release(ctx, p.Err(), flushed) // or else the other side waits out the lease
		p.link.clear(ctx, p.lease.side)
		// Whoever leaves last clears for both.
		if peer, _, err := p.layout.holding(ctx, p.lease.peers); !flushed || err == nil && !peer.stands(p.ID()) {
			p.link.clear(ctx, p.lease.side.other())
		}
		p.dropBlobs(ctx)
	})
}
