package admit

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/headroom"
)

const (
	// maxStarting heavy starts run at once, and one under pressure.
	maxStarting = 3
	// maxPassed requests may overtake the oldest before it outranks the lead.
	maxPassed = 8
)

// queue decides who runs. It does no I/O and has no clock: change it, then call
// decide.
type queue struct {
	reading headroom.Reading
	claims  []*claim // oldest first

	// These are valid during decide.
	now       time.Time
	decisions []decision
}

// account is a pool as the queue sees it.
type account struct {
	Limits
	watched  map[string]int
	pressure pressure
}

type verdict int

const (
	granted verdict = iota
	delayed         // for the first time
	refused
	evicted
	overgrown
)

type decision struct {
	verdict     verdict
	claim       *claim
	err         error // if refused
	used, limit int64 // if overgrown
}

func (q *queue) add(a *account, r Request) *claim {
	if r.Limit > 0 {
		r.Expect = min(r.Expect, r.Limit)
	}
	c := &claim{Request: r, account: a}
	q.claims = append(q.claims, c)
	return c
}

func (q *queue) remove(c *claim) {
	c.state = ended
	q.claims = slices.DeleteFunc(q.claims, func(other *claim) bool { return other == c })
	if !q.any(c.account.owns) {
		c.account.pressure = pressure{} // no sample would come to end it
	}
}

// decide returns what follows from the queue's state, and takes it as done.
func (q *queue) decide(now time.Time) []decision {
	q.now, q.decisions = now, nil
	q.size()
	for _, a := range q.accounts() {
		q.restrain(a)
		q.relieve(a)
	}
	untold := q.where(func(c *claim) bool { return c.state == waiting && c.reason == "" })
	for q.admitNext() {
	}
	for _, c := range untold {
		if c.state == waiting {
			q.emit(delayed, c)
		}
	}
	return q.decisions
}

func (q *queue) emit(v verdict, c *claim) {
	q.decisions = append(q.decisions, decision{verdict: v, claim: c})
}

// line returns the waiters in the order in which they are served.
func (q *queue) line() []*claim {
	rank := func(c *claim) int {
		return slices.Index([]bool{c.Summoned, c.passed >= maxPassed, c.Lead, true}, true)
	}
	line := q.where(func(c *claim) bool { return c.state == waiting })
	slices.SortStableFunc(line, func(a, b *claim) int { return cmp.Compare(rank(a), rank(b)) })
	return line
}

// admitNext grants the first request that may start, and reports whether there
// was one. A waiter that lacks memory holds up all who want the same memory: its
// own pool if it is short against the limit, and everyone otherwise.
func (q *queue) admitNext() bool {
	line := q.line()
	if len(line) == 0 {
		return false
	}
	var (
		books     = q.books()
		heads     = make(map[*account]*claim) // the first to be short against each limit
		head      *claim                      // the first to be short of shared memory
		nextStart *claim                      // the first to wait only for other starts
	)
	for _, c := range line {
		if ahead := cmp.Or(heads[c.account], head); ahead != nil {
			c.reason = fmt.Sprintf("needs %s, queued behind %s", Size(c.need), ahead.nameFor(c))
			continue
		}
		room := books.room(c.account)
		stalled := c.need > room.limit && q.stalled(c.account.owns)
		if stalled {
			q.squeeze(c, room.limit)
		}
		switch short := room.short(c.need); {
		case stalled && short.own > 0:
			c.strand(room) // holding up others would not help it
		case c.Heavy && nextStart != nil:
			c.reason = reasonStagger
		case short.any():
			c.reason = room.reason(c.need)
			if short.own > 0 {
				heads[c.account] = c
			} else {
				head = c
			}
			q.makeRoom(c, short)
		case q.mustStagger(c):
			// Light requests may pass, but not take its memory.
			c.reason, nextStart = reasonStagger, c
			books.setAside(c)
		default:
			q.grant(c)
			return true
		}
	}
	return q.useReserve(line)
}

const reasonStagger = "other agents are starting"

// nameFor keeps the roles of one org out of another's reasons.
func (c *claim) nameFor(reader *claim) string {
	if c.account != reader.account {
		return "an agent of another org"
	}
	return c.Role
}

func (q *queue) mustStagger(c *claim) bool {
	most := maxStarting
	if c.account.pressure.on {
		most = 1
	}
	return c.Heavy && len(q.where(func(c *claim) bool { return c.starting(q.now) })) >= most
}

func (q *queue) grant(c *claim) {
	oldest := slices.IndexFunc(q.claims, func(o *claim) bool { return o.state == waiting && o.account == c.account })
	q.claims[oldest].passed++
	c.enter(busy, q.now)
	if c.Heavy {
		c.startEnds = q.now.Add(startLimit)
	}
	q.emit(granted, c)
}

func (a *account) owns(c *claim) bool { return c.account == a }

func (q *queue) any(test func(*claim) bool) bool { return slices.ContainsFunc(q.claims, test) }

func (q *queue) where(test func(*claim) bool) (found []*claim) {
	for _, c := range q.claims {
		if test(c) {
			found = append(found, c)
		}
	}
	return found
}

// accounts returns those that have claims.
func (q *queue) accounts() (found []*account) {
	for _, c := range q.claims {
		if !slices.Contains(found, c.account) {
			found = append(found, c.account)
		}
	}
	return found
}
