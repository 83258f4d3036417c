package admit

import (
	"cmp"
	"slices"
)

// spares returns the leases that could be evicted, in the order in which they
// should be: the longest idle first, and those of watched roles last.
func (q *queue) spares(test func(*claim) bool) []*claim {
	watched := func(c *claim) int { return min(c.account.watched[c.Role], 1) }
	spares := q.where(func(c *claim) bool { return c.spare(q.now) && test(c) })
	slices.SortStableFunc(spares, func(a, b *claim) int {
		return cmp.Or(cmp.Compare(watched(a), watched(b)), a.since.Compare(b.since))
	})
	return spares
}

// ask evicts a spare lease, unless it has yet to rest.
func (q *queue) ask(c *claim) {
	if c.rested(q.now) {
		c.evict = plea{q.now}
		q.emit(evicted, c)
	}
}

// makeRoom evicts as many leases as c needs. If all of them are too few, it
// evicts none while a lease that ends of itself could still make that needless.
func (q *queue) makeRoom(c *claim, short shortfall) {
	scope := anyone
	if short.own > 0 {
		scope = c.account.owns
	}
	credit := func(lease *claim) {
		short.shared -= lease.used + lease.promised()
		if lease.account == c.account {
			short.own -= lease.charge()
		}
	}
	for _, lease := range q.where(func(l *claim) bool { return l.leaving(q.now) }) {
		credit(lease)
	}
	if short.own > 0 {
		short.shared = 0 // other pools pay only once the limit lets c in
	}
	var victims []*claim
	for _, lease := range q.spares(scope) {
		if short.any() {
			victims = append(victims, lease)
			credit(lease)
		}
	}
	if short.any() && q.working(scope) {
		return
	}
	for _, lease := range victims {
		q.ask(lease)
	}
}

// restrain deals with leases that have outgrown their own limit, or their pool's.
func (q *queue) restrain(a *account) {
	var used, leaving int64
	for _, c := range q.where(a.owns) {
		if c.Limit > 0 && c.used > c.Limit && c.scold.due(q.now) {
			q.scold(c, c.used, c.Limit)
		}
		if used += c.used; c.leaving(q.now) {
			leaving += c.used
		}
	}
	excess := used - leaving - a.Limit
	if a.Limit == 0 || excess <= 0 {
		return
	}
	if spares := q.spares(func(c *claim) bool { return a.owns(c) && c.used > 0 }); len(spares) > 0 {
		for _, c := range spares {
			if excess > 0 {
				excess -= c.used
				q.ask(c)
			}
		}
		return
	}
	over := q.where(func(c *claim) bool {
		return a.owns(c) && c.used > c.need && c.Overgrown != nil && c.scold.due(q.now)
	})
	if len(over) > 0 && leaving == 0 {
		q.scold(slices.MaxFunc(over, func(a, b *claim) int { return cmp.Compare(a.used-a.need, b.used-b.need) }), used, a.Limit)
	}
}

func (q *queue) scold(c *claim, used, limit int64) {
	if c.Overgrown != nil {
		c.scold = plea{q.now}
		q.decisions = append(q.decisions, decision{verdict: overgrown, claim: c, used: used, limit: limit})
	}
}
