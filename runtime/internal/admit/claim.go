package admit

import "time"

const (
	// startLimit is how long a heavy start may hold up others without Ready.
	startLimit = 10 * time.Second
	// answerLimit is how long a holder has to obey before another is asked. It
	// outlasts the grace of a tree that is stopped.
	answerLimit = 6 * time.Second
	// askAgain is how long a holder that did not obey is left alone.
	askAgain = 30 * time.Second
	// restAfterTurn spares a session whose next prompt is already on its way.
	restAfterTurn = 200 * time.Millisecond
	// restBeforeTurn spares one that has yet to do what it was admitted for, or
	// two agents could evict each other for ever.
	restBeforeTurn = 5 * time.Second
)

type state int

const (
	waiting state = iota
	busy
	blocked // on a person
	idle
	ended
)

// claim is a request in the queue and, once granted, its lease.
type claim struct {
	Request
	account *account
	state   state
	since   time.Time // when it came into that state
	need    int64     // Expect, or less for a guess

	reason string // why it waits
	passed int    // how often it was overtaken as the oldest of its account

	startEnds    time.Time // zero once it is ready
	worked       bool      // it has had a turn
	grown        bool      // its newest tree has reached need
	resident     bool      // it was never admitted, and is only counted
	levelled     bool      // it took hardly more at its last sample than at one before
	used, peak   int64
	evict, scold plea
}

func (c *claim) held() bool { return c.state != waiting && c.state != ended }

func (c *claim) starting(now time.Time) bool { return now.Before(c.startEnds) }

// charge is what a lease counts for against its pool's limit.
func (c *claim) charge() int64 { return max(c.need, c.used) }

// promised is what a lease may yet take, which no reading shows.
func (c *claim) promised() int64 {
	if c.grown {
		return 0
	}
	return max(c.need-c.used, 0)
}

func (c *claim) enter(s state, now time.Time) {
	c.worked = c.worked || s == busy && c.held()
	if c.state != s {
		c.state, c.since, c.evict = s, now, plea{}
	}
}

func (c *claim) measure(used int64) {
	if used > 0 {
		c.levelled = used <= c.peak+c.peak/20
	}
	c.used, c.peak, c.grown = used, max(c.peak, used), c.grown || used >= c.need
}

// leaving reports whether its memory should soon be free.
func (c *claim) leaving(now time.Time) bool { return c.evict.pending(now) || c.scold.pending(now) }

// spare reports whether it can be evicted, now or once it has rested.
func (c *claim) spare(now time.Time) bool {
	return c.state == idle && c.Evict != nil && c.evict.due(now) && !c.leaving(now)
}

func (c *claim) rested(now time.Time) bool {
	rest := restBeforeTurn
	if c.worked {
		rest = restAfterTurn
	}
	return !c.starting(now) && now.Sub(c.since) >= rest
}

// plea remembers when a holder was asked to give its memory back.
type plea struct{ at time.Time }

func (p plea) pending(now time.Time) bool { return !p.at.IsZero() && now.Sub(p.at) < answerLimit }
func (p plea) due(now time.Time) bool     { return p.at.IsZero() || now.Sub(p.at) >= askAgain }
