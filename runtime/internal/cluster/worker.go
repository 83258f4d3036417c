package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// pullWait is how long one request for work stays with the server.
	pullWait = 2 * time.Second
	// declinePause is about how long an offer rests after a worker has passed it on.
	declinePause = 500 * time.Millisecond
)

// ErrNoRoom is what a worker's judge returns for an offer that it would take at another time.
var ErrNoRoom = errors.New("the worker has no room")

// A Worker takes offers from the queues of its labels.
type Worker struct {
	bus    *Bus
	labels []string
	judge  func(Offer) error
	rolls  []*nats.Subscription
}

// Join makes this side a worker. An offer for which judge returns an error is left to other
// workers, and its host is told the error's text if none will have it. Judge is called often and
// from several goroutines, also for offers that go elsewhere, so it must reserve nothing. An
// offer of another release is refused before it.
func (b *Bus) Join(ctx context.Context, labels []string, judge func(Offer) error) (*Worker, error) {
	if _, err := b.layOut(ctx); err != nil {
		return nil, fmt.Errorf("%w\n  check this user's permissions, and that JetStream may store 3 GiB", b.trouble(err))
	}
	w := &Worker{bus: b, labels: slices.Clone(labels), judge: judge}
	for _, label := range labels {
		roll, err := b.conn.Subscribe(rollSubject(label), w.answer)
		if err != nil {
			w.Leave()
			return nil, b.trouble(err)
		}
		w.rolls = append(w.rolls, roll)
	}
	return w, nil
}

// Leave stops counting as a worker of the labels. Placements carry on.
func (w *Worker) Leave() {
	for _, roll := range w.rolls {
		_ = roll.Unsubscribe() // it fails only when that is done already
	}
}

func (w *Worker) consider(data []byte) (t ticket, err error) {
	err = json.Unmarshal(data, &t)
	switch own := w.bus.options.Release; {
	case t.Release != own:
		return t, fmt.Errorf("it runs agentrt %s and the host runs %s; install the same release on both", own, t.Release)
	case err != nil, t.Lease <= 0:
		return t, errors.New("it cannot read the offer")
	}
	return t, w.judge(t.Offer)
}

// Accept returns the next placement. Work is pulled only during the call, so call it only with
// room for one more. It outwaits any outage, and fails only when ctx ends or the bus is closed.
// After it has returned, ctx no longer matters.
func (w *Worker) Accept(ctx context.Context) (p *Placement, err error) {
	err = w.bus.insist(ctx, 0, func(ctx context.Context) error {
		l, err := w.bus.layOut(ctx)
		if err != nil {
			return err
		}
		queues := make([]jetstream.Consumer, len(w.labels))
		for i, label := range w.labels {
			if queues[i], err = l.queue(ctx, label); err != nil {
				return err
			}
		}
		for p == nil && err == nil {
			offer := pull(ctx, queues...)
			if offer == nil {
				// Whatever the cause, that leads to a fresh look at the server.
				return errors.New("there is no work")
			}
			p, err = w.take(ctx, l, offer)
		}
		return err
	})
	return p, err
}

// pull returns the first message that any of the queues has within a short time, or nil.
// It hands back any other.
func pull(ctx context.Context, queues ...jetstream.Consumer) (first jetstream.Msg) {
	try, cancel := context.WithTimeout(ctx, pullWait)
	defer cancel()
	offers := make(chan jetstream.Msg)
	for _, queue := range queues {
		go func() {
			offer, _ := queue.Next(jetstream.FetchContext(try)) // the caller tries again whatever the cause
			offers <- offer
		}()
	}
	for range queues {
		switch offer := <-offers; {
		case offer == nil:
		case first == nil:
			first = offer
			cancel()
		default:
			_ = offer.Nak() // or else its time runs out
		}
	}
	return first
}

// take returns no placement for an offer that is declined, withdrawn or another worker's.
// An acknowledgement that gets lost only brings the offer back, to be judged again.
func (w *Worker) take(ctx context.Context, l layout, offer jetstream.Msg) (*Placement, error) {
	t, refusal := w.consider(offer.Data())
	host, _, err := l.holding(ctx, t.hostKey())
	switch {
	case err != nil:
		return nil, errors.Join(err, offer.Nak())
	case !host.stands(t.ID):
		return nil, offer.Ack()
	case refusal != nil:
		// Chance keeps it from falling into step with this worker's pulls.
		return nil, offer.NakWithDelay(declinePause/2 + rand.N(declinePause))
	}
	p, err := l.newPlacement(ctx, t, workerSide)
	if err != nil && !errors.Is(err, jetstream.ErrKeyExists) {
		return nil, errors.Join(err, offer.Nak())
	}
	_ = offer.Ack()
	return p, nil
}
