package admit

import "time"

const (
	tightSamples = 2 // in a row begin pressure
	calmSamples  = 3 // in a row end it
	// pressureRest is how long a lease may stay idle under pressure.
	pressureRest = 2 * time.Second
)

type pressure struct {
	on      bool
	against int  // samples in a row that disagree with on
	owed    bool // the last sample calls for one eviction
}

func (p *pressure) sample(tight bool) {
	needed := tightSamples
	if p.on {
		needed = calmSamples
	}
	if p.against++; tight == p.on {
		p.against = 0
	}
	if p.against == needed {
		p.on, p.against = tight, 0
	}
	p.owed = p.on
}

// sample counts the present reading and sizes toward each pool's pressure. Only
// memory in use counts, not what is merely promised.
func (q *queue) sample() {
	machine, cgroup := q.reading.Machine, q.reading.Cgroup
	nearlyFull := func(free, total int64) bool { return total > 0 && free < total/20 }
	for _, a := range q.accounts() {
		var used int64
		for _, c := range q.where(a.owns) {
			used += c.used
		}
		a.pressure.sample(free(machine) < a.reserve(machine.Total) ||
			nearlyFull(cgroup.Free, cgroup.Total) || nearlyFull(a.Limit-used, a.Limit))
	}
}

// relieve evicts one lease for each sample under pressure, so that the next
// sample shows what that was worth.
func (q *queue) relieve(a *account) {
	if !a.pressure.owed {
		return
	}
	a.pressure.owed = false
	if q.any(func(c *claim) bool { return a.owns(c) && c.leaving(q.now) }) {
		return
	}
	if spares := q.spares(a.owns); len(spares) > 0 && q.now.Sub(spares[0].since) >= pressureRest {
		q.ask(spares[0])
	}
}
