//go:build real

package cluster

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/agentrt/agentrt/runtime/internal/cluster/natstest"
	"github.com/agentrt/agentrt/runtime/internal/sleep"
)

// An offering is a call of Place in the background.
type offering struct {
	t      *testing.T
	waits  chan Wait
	placed chan *Placement
	cancel context.CancelFunc
}

func offerOn(t *testing.T, b *Bus, offer Offer) offering {
	ctx, cancel := context.WithCancel(bounded(t))
	o := offering{t, make(chan Wait, 1000), make(chan *Placement, 1), cancel}
	go func() {
		defer close(o.waits)
		p, _ := b.Place(ctx, offer, func(w Wait) { o.waits <- w })
		o.placed <- p
	}()
	return o
}

func (o offering) await(kind WaitKind, words string) {
	o.t.Helper()
	var heard []Wait
	for w := range o.waits {
		if heard = append(heard, w); w.Kind == kind && strings.Contains(w.Reason, words) {
			return
		}
	}
	o.t.Fatalf("the host never heard %s %q, only %q", kind, words, heard)
}

func TestRealOffersSayWhyTheyWaitAndGoToAWorkerThatWillHaveThem(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	host, labels := dial(t, server, Options{}), []string{"small", "Big GPU"}
	withdrawn, offer := offerOn(t, host, Offer{Label: "big gpu", Org: "gone"}), offerOn(t, host, Offer{Label: "big gpu", Org: "shop"})
	offer.await(NoWorker, `no worker has the label "big gpu"`)
	withdrawn.await(NoWorker, "")
	withdrawn.cancel()
	<-withdrawn.placed

	accepting(t, must(dial(t, server, Options{Name: "old", Release: "v0.0.1"}).Join(t.Context(), labels, anything)))
	offer.await(Refused, "worker old refuses: it runs agentrt v0.0.1")
	accepting(t, must(dial(t, server, Options{Name: "picky"}).Join(t.Context(), labels, func(o Offer) error {
		return errors.New("it does not serve " + o.Org)
	})))
	offer.await(Refused, "worker picky refuses: it does not serve shop")
	willing := must(dial(t, server, Options{Name: "willing"}).Join(t.Context(), labels, anything))
	offer.await(Full, "has room")
	server.Kill()
	offer.await(Unreachable, "cannot be reached")
	server.Resume()

	// After a longer wait the server would have forgotten the host's consumer.
	stream := must(dial(t, server, Options{}).layOut(t.Context())).frames
	for name := range stream.ConsumerNames(t.Context()).Name() {
		must(0, stream.DeleteConsumer(t.Context(), name))
	}

	worker := must(willing.Accept(bounded(t)))
	defer worker.Close()
	placed := <-offer.placed
	defer placed.Close()
	if placed.Peer() != "willing" || worker.Offer().Org != "shop" {
		t.Errorf("%s has the offer of %s", placed.Peer(), worker.Offer().Org)
	}
	must(worker.Open("first"))
	defer context.AfterFunc(bounded(t), placed.Close)()
	must(placed.Listen("first").Accept())
}

func TestRealEachOfferGoesToOneWorkerAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	const offers = 24
	server := natstest.Start(t)
	host := dial(t, server, Options{})
	ctx, stop := context.WithCancel(bounded(t))
	var workers, hosts sync.WaitGroup
	var taken sync.Map
	for range 3 {
		w := must(dial(t, server, Options{}).Join(ctx, []string{"any"}, anything))
		workers.Go(func() {
			for p, err := w.Accept(ctx); err == nil; p, err = w.Accept(ctx) {
				if _, twice := taken.LoadOrStore(p.ID(), true); twice {
					t.Errorf("%s was taken twice", p.ID())
				}
				<-p.Done()
				p.Close()
			}
		})
	}
	for range offers {
		hosts.Go(func() {
			p := must(host.Place(ctx, Offer{Label: "any"}, func(Wait) {}))
			defer p.Close()
			must(p.Put(ctx, strings.NewReader("nobody takes this")))
			must(must(p.Open("unheard")).Write([]byte("nobody reads this")))
		})
	}
	hosts.Wait()
	stop()
	workers.Wait()

	l := must(host.layOut(t.Context()))
	// What was on its way as a placement closed may be left to expire.
	for ctx := bounded(t); ; {
		frames := must(l.frames.Info(t.Context())).State
		if frames.Msgs == 0 && frames.Consumers == 0 {
			break
		} else if !sleep.For(ctx, retryPause) {
			t.Fatalf("%d frames and %d consumers are left", frames.Msgs, frames.Consumers)
		}
	}
	if blobs, err := l.blobs.List(t.Context()); !errors.Is(err, jetstream.ErrNoObjectsFound) {
		t.Errorf("%d blobs are left: %v", len(blobs), err)
	}
	must(host.Mail(t.Context()))
	for stream := range host.js.ListStreams(t.Context()).Info() {
		if c := stream.Config; c.MaxAge <= 0 || c.MaxBytes <= 0 {
			t.Errorf("%s is not bounded: %v, %d bytes", c.Name, c.MaxAge, c.MaxBytes)
		}
	}
}

func TestRealASeatIsFreedOfWhatAKilledHostLeft(t *testing.T) {
	t.Parallel()
	server := natstest.Start(t)
	seat, killed, workerBus := Offer{Label: "any", Seat: "run/dev"}, dial(t, server, Options{}), dial(t, server, Options{Name: "tower"})
	_, old := pair(t, killed, workerBus, seat)
	killed.Close()

	accepted := accepting(t, must(workerBus.Join(t.Context(), []string{"any"}, anything)))
	offer := offerOn(t, dial(t, server, Options{}), seat)
	offer.await(Evicting, "worker tower is stopping")
	<-old.Done()
	if !errors.Is(old.Err(), ErrLost) || len(accepted) > 0 {
		t.Errorf("the old placement has %v, and %d others began before it was closed", old.Err(), len(accepted))
	}
	old.Close()
	(<-offer.placed).Close()
	(<-accepted).Close()
}
