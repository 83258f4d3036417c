package admit

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/proc"
)

// A Pool is the memory of one org.
type Pool struct {
	admitter *Admitter
	account  account

	noted   bool          // the pressure when changed was last signalled
	changed chan struct{} // closed with the pool
}

// Pool opens a pool. If onPressure is not nil, it is told when pressure begins
// and ends, one call at a time. Pressure also ends with the pool's last lease.
func (a *Admitter) Pool(limits Limits, onPressure func(on bool)) *Pool {
	p := &Pool{
		admitter: a,
		account:  account{Limits: limits, watched: make(map[string]int)},
		changed:  make(chan struct{}, 1),
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.pools != nil {
		a.pools[p] = struct{}{}
		if onPressure != nil {
			go p.announce(onPressure)
		}
	}
	return p
}

func (p *Pool) notePressure() {
	if on := p.account.pressure.on; on != p.noted {
		p.noted = on
		nudge(p.changed)
	}
}

func (p *Pool) announce(onPressure func(on bool)) {
	told := false
	for range p.changed {
		p.admitter.mu.Lock()
		on, open := p.noted, p.open()
		p.admitter.mu.Unlock()
		if open && on != told {
			told = on
			onPressure(on)
		}
	}
}

func (p *Pool) open() bool {
	_, open := p.admitter.pools[p]
	return open
}

// SetLimits applies at once, also to those who wait.
func (p *Pool) SetLimits(limits Limits) {
	p.admitter.change(func(time.Time) { p.account.Limits = limits })
}

// Close releases the pool's leases, and fails its waiters with errClosed.
func (p *Pool) Close() { p.admitter.change(func(time.Time) { p.close() }) }

func (p *Pool) close() {
	if !p.open() {
		return
	}
	a := p.admitter
	for _, c := range a.queue.where(p.account.owns) {
		if c.state == waiting {
			a.leases[c].answer <- errClosed
		}
		a.leases[c].end()
	}
	delete(a.pools, p)
	close(p.changed)
}

// Watch makes role the last to be evicted, until stop is called.
func (p *Pool) Watch(role string) (stop func()) {
	count := func(by int) {
		p.admitter.change(func(time.Time) {
			if p.account.watched[role] += by; p.account.watched[role] == 0 {
				delete(p.account.watched, role)
			}
		})
	}
	count(1)
	return sync.OnceFunc(func() { count(-1) })
}

// Summon moves the waiting requests of role to the front, for the operator.
func (p *Pool) Summon(role string) {
	p.admitter.change(func(time.Time) {
		for _, c := range p.admitter.queue.where(p.account.owns) {
			c.Summoned = c.Summoned || strings.EqualFold(c.Role, role)
		}
	})
}

// Count charges the pool for a tree that its agents share, until release is called.
// Such a tree never waits, since those who hold the memory may be waiting for it,
// and is never stopped.
func (p *Pool) Count(tree *proc.Process) (release func()) {
	a := p.admitter
	l := &Lease{admitter: a, claim: &claim{state: ended}}
	a.change(func(now time.Time) {
		if p.open() {
			l.claim = a.queue.add(&p.account, Request{})
			l.claim.resident, a.leases[l.claim] = true, l
			l.claim.enter(blocked, now)
		}
	})
	l.Track(tree)
	return func() { l.Release() }
}

// Acquire waits for its turn and for room. The lease begins busy, and must be
// released. The error is a [*NeverFitsError], errClosed or that of ctx.
func (p *Pool) Acquire(ctx context.Context, r Request) (*Lease, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	a := p.admitter
	l := &Lease{admitter: a, answer: make(chan error, 1), delay: make(chan string, 1)}
	a.change(func(time.Time) {
		if p.open() {
			l.claim = a.queue.add(&p.account, r)
			a.leases[l.claim] = l
		}
	})
	if l.claim == nil {
		return nil, errClosed
	}
	for {
		select {
		case reason := <-l.delay:
			if r.Waiting != nil {
				r.Waiting(reason)
			}
		case err := <-l.answer:
			if err != nil {
				return nil, err
			}
			return l, nil
		case <-ctx.Done():
			l.Release()
			return nil, ctx.Err()
		}
	}
}

// Report is a pool at one moment.
type Report struct {
	// Roles has those that hold a lease or wait for one.
	Roles    map[string]RoleReport
	Pressure bool
	// Used is the sum of all the pool's leases, and Most how far that could grow. Most
	// is 0 if that is not known.
	Used, Most int64
	// Err says what could not be measured. Admission goes on by the rest.
	Err error
}

// RoleReport sums a role's leases, and describes its foremost request.
type RoleReport struct {
	Used   int64  // bytes, as last measured
	Place  int    // among the pool's waiters, from 1; 0 if it does not wait
	Reason string // such as "needs 400 MiB, 120 MiB free"
}

// Report measures no tree, so it is cheap.
func (p *Pool) Report() Report {
	a := p.admitter
	a.mu.Lock()
	defer a.mu.Unlock()
	if now := time.Now(); len(a.leases) == 0 && now.Sub(a.readAt) > beat { // the sampler rests
		a.takeReading(now)
	}
	roles := make(map[string]RoleReport)
	place := 0
	for _, c := range a.queue.line() {
		if !p.account.owns(c) {
			continue
		}
		if place++; roles[c.Role].Place == 0 {
			roles[c.Role] = RoleReport{Place: place, Reason: c.reason}
		}
	}
	report := Report{Roles: roles, Pressure: p.account.pressure.on, Err: errors.Join(a.readErr, a.measureErr)}
	for _, c := range a.queue.where(p.account.owns) {
		role := roles[c.Role]
		role.Used += c.used
		roles[c.Role] = role
		report.Used += c.used
	}
	report.Most = a.queue.most(&p.account, report.Used)
	return report
}
