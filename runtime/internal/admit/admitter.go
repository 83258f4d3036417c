// Package admit decides which process trees may start, so that together they
// fit in the machine, its cgroup and their org's limit.
//
// The rules are in a queue that does no I/O and has no clock. An [Admitter]
// feeds it readings, sizes and the time, and carries out what it decides.
package admit

import (
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/headroom"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

// An Admitter serves all the runs of a process. It, its pools and its leases are
// safe for concurrent use.
type Admitter struct {
	read    func() (headroom.Reading, error)       // under mu
	measure func([]*proc.Process) ([]int64, error) // by the sampler alone

	wake    chan struct{} // the sampler's pace may have changed
	stop    chan struct{}
	stopped chan struct{}

	mu                  sync.Mutex
	queue               queue
	pools               map[*Pool]struct{} // nil once closed
	leases              map[*claim]*Lease
	readAt              time.Time // zero if memory was freed since
	readErr, measureErr error
}

// New returns an admitter, which must be closed.
func New() *Admitter { return start(new(headroom.Gauge).Read, new(proc.Meter).Measure) }

func start(read func() (headroom.Reading, error), measure func([]*proc.Process) ([]int64, error)) *Admitter {
	a := &Admitter{
		read:    read,
		measure: measure,
		wake:    make(chan struct{}, 1),
		stop:    make(chan struct{}),
		stopped: make(chan struct{}),
		pools:   make(map[*Pool]struct{}),
		leases:  make(map[*claim]*Lease),
	}
	go a.runSampler()
	return a
}

// Close closes every pool. It ends no process.
func (a *Admitter) Close() {
	a.mu.Lock()
	if a.pools != nil {
		for p := range a.pools {
			p.close()
		}
		a.pools = nil
		close(a.stop)
	}
	a.mu.Unlock()
	<-a.stopped
}

// change applies edit to the queue, and carries out what follows.
func (a *Admitter) change(edit func(now time.Time)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	edit(now)
	if now.Sub(a.readAt) > quickBeat && a.queue.any(func(c *claim) bool { return c.state == waiting }) {
		a.takeReading(now)
	}
	for _, d := range a.queue.decide(now) {
		a.leases[d.claim].carryOut(d)
	}
	for p := range a.pools {
		p.notePressure()
	}
	nudge(a.wake)
}

func (a *Admitter) takeReading(now time.Time) {
	a.queue.reading, a.readErr = a.read()
	a.readAt = now
}

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
