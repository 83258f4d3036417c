package admit

import (
	"cmp"
	"fmt"
	"math"

	"github.com/agentrt/agentrt/runtime/internal/headroom"
)

const (
	// boundless is the room where there is no bound. Sums with it do not overflow.
	boundless = math.MaxInt64 / 4
	// leastGuess is as far as a guess shrinks because others hold the memory.
	leastGuess = 32 << 20
)

// books total the leases.
type books struct {
	reading        headroom.Reading
	used, promised int64
	charged        map[*account]int64
}

func (q *queue) books() books {
	b := books{reading: q.reading, charged: make(map[*account]int64)}
	for _, c := range q.claims {
		if c.held() {
			b.setAside(c)
		}
	}
	return b
}

func (b *books) setAside(c *claim) {
	b.used += c.used
	b.promised += c.promised()
	b.charged[c.account] += c.charge()
}

// room is what one more lease could take within each bound.
type room struct {
	limit, cgroup, machine int64
	reserve                int64 // is not part of machine
}

func (b *books) room(a *account) room {
	r := room{limit: boundless, reserve: a.reserve(b.reading.Machine.Total)}
	r.cgroup = free(b.reading.Cgroup) - b.promised
	r.machine = free(b.reading.Machine) - b.promised - r.reserve
	if a.Limit > 0 {
		r.limit = a.Limit - b.charged[a]
	}
	return r
}

func free(s headroom.Space) int64 {
	if !s.Bounded() {
		return boundless
	}
	return s.Free
}

func (r room) withReserve() room {
	r.machine, r.reserve = r.machine+r.reserve, 0
	return r
}

// shortfall is what a request lacks: under its pool's own limit, and of the
// memory that all pools share. Neither lacks unless it is positive.
type shortfall struct{ own, shared int64 }

func (s shortfall) any() bool { return s.own > 0 || s.shared > 0 }

func (r room) short(need int64) shortfall {
	return shortfall{own: need - r.limit, shared: need - min(r.cgroup, r.machine)}
}

func (r room) least() int64 { return min(r.limit, r.cgroup, r.machine) }

func (r room) reason(need int64) string {
	left, where := r.machine, ""
	switch {
	case need > r.limit:
		left, where = r.limit, " under "+string(byLimit)
	case r.cgroup <= r.machine:
		left, where = r.cgroup, " in "+string(byCgroup)
	}
	return fmt.Sprintf("needs %s, %s free%s", Size(need), Size(left), where)
}

// size settles what each waiter needs, and refuses those that can never fit.
func (q *queue) size() {
	line := q.line()
	if len(line) == 0 {
		return
	}
	b := q.books()
	// The host and other programs would stay even if every lease ended.
	attainable := max(min(free(q.reading.Machine), free(q.reading.Cgroup))+b.used-q.resident(anyone), leastGuess)
	for _, c := range line {
		tightest, most := q.ceiling(c.account)
		c.need = c.Expect
		if c.Guess {
			q.revise(c)
			c.need = min(c.Expect, most, max(most-q.resident(c.account.owns), leastGuess), attainable)
		}
		if c.need > most {
			q.remove(c)
			err := &NeverFitsError{Role: c.Role, Need: c.need, Have: most, bound: tightest}
			q.decisions = append(q.decisions, decision{verdict: refused, claim: c, err: err})
		}
	}
}

// revise raises a guess to the size of the leases that are like it.
func (q *queue) revise(c *claim) {
	for _, like := range q.claims {
		if c.Kind != "" && like.Kind == c.Kind && like.account == c.account {
			c.Expect = max(c.Expect, min(like.peak, cmp.Or(c.Limit, boundless)))
		}
	}
}

// resident sums the trees in scope that no agent's end gives back.
func (q *queue) resident(scope func(*claim) bool) (used int64) {
	for _, c := range q.claims {
		if c.resident && scope(c) {
			used += c.used
		}
	}
	return used
}

func (q *queue) ceiling(a *account) (tightest bound, most int64) {
	most = boundless
	lower := func(b bound, size int64) {
		if size > 0 && size < most {
			tightest, most = b, size
		}
	}
	lower(byMachine, q.reading.Machine.Total)
	lower(byCgroup, q.reading.Cgroup.Total)
	lower(byLimit, a.Limit)
	return tightest, most
}

// most is what an account's trees could take, given what they do. What is only
// promised counts as free. It is 0 if nothing is known to bound them.
func (q *queue) most(a *account, used int64) int64 {
	b := books{reading: q.reading, charged: map[*account]int64{a: used}}
	left := b.room(a).least()
	if left >= boundless/2 {
		return 0
	}
	return used + max(left, 0)
}
