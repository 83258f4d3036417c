package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/admit"
	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/loopback"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
)

const (
	// farewell is how long hosts get to stop their agents and save their work, once a
	// drain has run out.
	farewell = 15 * time.Second
	// evictPause is how long a role must have been idle to make way for another, and how
	// long it then gets to go.
	evictPause = time.Second / 2
)

var validID = regexp.MustCompile(`^[\pL\pN_-]+(\.[\pL\pN_-]+)*$`)

// Options set up a [Worker].
type Options struct {
	Server cluster.Server
	// Home is the state folder, and Hidden has it and all else that no agent may read.
	Home   string
	Hidden []string
	// Name is the machine's, with some letters of its own, if it is empty.
	Name   string
	Labels []string
	// Capacity is how many roles it holds at once, each with its sub-agents.
	Capacity int
	// Orgs and Programs limit it to those, unless they are empty.
	Orgs, Programs []string
	// Report is called from any goroutine.
	Report func(Event)
}

// An Event is what a worker has to tell its operator.
type Event struct {
	Type EventType
	// These are empty unless it is about a role.
	Host, Org, Role string
	// Reason is why a role's lease was lost, if it was, or the server.
	Reason string
}

// An EventType is as users see it.
type EventType string

const (
	roleArrived EventType = "role.arrived"
	roleLeft    EventType = "role.left"
	serverLost  EventType = "server.lost"
	serverBack  EventType = "server.back"
)

// A Worker runs roles for any host that offers them. It is safe for concurrent use.
type Worker struct {
	Options
	folder *folder
	pool   *admit.Pool
	bus    *cluster.Bus
	queue  *cluster.Worker
	// taking ends when it drains.
	taking     context.Context
	stopTaking context.CancelFunc
	done       chan struct{}

	mu     sync.Mutex
	guests map[*guest]bool
	// evicted is when it last asked a role to make way, and short when it last lacked room.
	evicted, short time.Time
}

// Start returns a worker that is taking work.
func Start(ctx context.Context, o Options, pool *admit.Pool) (_ *Worker, err error) {
	w := &Worker{Options: o, pool: pool, done: make(chan struct{}), guests: map[*guest]bool{}}
	if w.folder, err = takeFolder(o.Home, o.Name); err != nil {
		return nil, err
	}
	w.Name = w.folder.name
	if w.bus, err = cluster.Dial(ctx, o.Server, cluster.Options{Name: w.Name, Outage: w.reportOutage}); err != nil {
		return nil, errors.Join(err, w.folder.release())
	}
	if w.queue, err = w.bus.Join(ctx, append(slices.Clone(o.Labels), byName(w.Name)), w.judge); err != nil {
		w.bus.Close()
		return nil, errors.Join(err, w.folder.release())
	}
	w.taking, w.stopTaking = context.WithCancel(context.Background())
	go w.work()
	return w, nil
}

func (w *Worker) reportOutage(err error) {
	if err != nil {
		w.Report(Event{Type: serverLost, Reason: err.Error()})
	} else {
		w.Report(Event{Type: serverBack})
	}
}

// Done is closed once it has drained.
func (w *Worker) Done() <-chan struct{} { return w.done }

func (w *Worker) draining() bool { return w.taking.Err() != nil }

// work pulls an offer only while there is a place for it.
func (w *Worker) work() {
	defer close(w.done)
	var staying sync.WaitGroup
	staying.Go(func() { w.folder.sweepOften(w.taking) })
	for places := make(chan struct{}, w.Capacity); !w.draining(); {
		select {
		case places <- struct{}{}:
		case <-w.taking.Done():
			continue
		}
		p, err := w.queue.Accept(w.taking)
		if err != nil {
			break
		}
		staying.Go(func() {
			defer func() { <-places }()
			defer p.Close()
			w.host(p)
		})
	}
	w.stopTaking()
	staying.Wait()
	w.bus.Close()
	_ = w.folder.release() // the lock goes with the process in any case
}

func (w *Worker) host(p *cluster.Placement) {
	offer := p.Offer()
	b, err := readBid(offer)
	if err != nil {
		return
	}
	if b.Forget {
		w.folder.forget(offer.Org, b.Run)
		return
	}
	dir, release, err := w.folder.occupy(p.Context(), offer.Org, b.Run, b.Role)
	if err != nil {
		return
	}
	defer release()
	g := &guest{
		Worker: w, bid: b, placement: p, dir: dir, sandboxes: &sandbox.Site{State: w.Hidden, Authorities: home.Authorities(w.Home), ID: string(dir)},
		posts: map[uint64]*post{}, processes: map[uint64]*machine.Process{}, relays: map[string]*loopback.Server{},
	}
	event := Event{Type: roleArrived, Host: p.Peer(), Org: offer.Org, Role: b.Role}
	w.mu.Lock()
	w.guests[g] = true
	w.mu.Unlock()
	w.Report(event)

	g.stay()

	w.mu.Lock()
	delete(w.guests, g)
	w.mu.Unlock()
	event.Type = roleLeft
	if errors.Is(p.Err(), cluster.ErrLost) {
		event.Reason = p.Err().Error()
	}
	w.Report(event)
}

func readBid(offer cluster.Offer) (b bid, err error) {
	if json.Unmarshal(offer.Detail, &b) != nil || !b.Forget && !validID.MatchString(b.Role) {
		return b, errors.New("it cannot read the offer")
	}
	return b, nil
}

// judge is also asked about each offer that has waited for a while.
func (w *Worker) judge(offer cluster.Offer) error {
	b, err := readBid(offer)
	has := func(names []string, name string) bool {
		return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	}
	switch {
	case err != nil:
		return err
	case len(w.Orgs) > 0 && !has(w.Orgs, offer.Org):
		return fmt.Errorf("it does not serve the org %q; start it with --org %[1]q", offer.Org)
	case b.Forget:
		return nil
	case !has(w.Labels, b.Label):
		return fmt.Errorf("it lacks the label %q", b.Label)
	}
	if err := w.refuse(b.needs); err != nil {
		return err
	}
	// One that is empty takes any offer, and its admitter says what is wrong with it.
	memory, guests := w.pool.Report(), w.present()
	if len(guests) >= w.Capacity || len(guests) > 0 && (memory.Pressure || memory.Most > 0 && memory.Most-memory.Used < b.Memory) {
		w.makeRoom(guests)
		return cluster.ErrNoRoom
	}
	return nil
}

func (w *Worker) present() []*guest {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.guests))
}

// sought reports whether an offer has lately found no room. One that waits is judged
// every second or two.
func (w *Worker) sought() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.short) < 3*time.Second
}

// makeRoom asks the role that has been idle longest to park, whichever org it is of.
func (w *Worker) makeRoom(guests []*guest) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.short = time.Now(); time.Since(w.evicted) < evictPause {
		return
	}
	var idlest *guest
	earliest := time.Now().Add(-evictPause)
	for _, g := range guests {
		g.mu.Lock()
		if !g.idleSince.IsZero() && g.idleSince.Before(earliest) {
			idlest, earliest = g, g.idleSince
		}
		g.mu.Unlock()
	}
	if idlest != nil {
		idlest.mu.Lock()
		idlest.noteIdle() // if its host declines, another is asked next
		idlest.mu.Unlock()
		w.evicted = time.Now()
		go idlest.notify(0, machine.Notice{Kind: machine.Evict})
	}
}

// Drain takes no more work, and has each role leave when its turn ends. It does not wait.
func (w *Worker) Drain() {
	w.queue.Leave()
	w.stopTaking()
	for _, g := range w.present() {
		go g.notify(0, machine.Notice{Kind: machine.Leaving})
	}
}

// Halt is like [Worker.Drain], but has turns cut off. Their work is still saved, unless
// their hosts are slow.
func (w *Worker) Halt() {
	w.Drain()
	for _, g := range w.present() {
		go g.notify(0, machine.Notice{Kind: machine.Lost, Text: "its worker " + w.Name + " was stopped"})
	}
	go func() {
		select {
		case <-w.done:
		case <-time.After(farewell):
			for _, g := range w.present() {
				go g.placement.Close()
			}
		}
	}()
}
