package admit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/headroom"
)

// actor is a simulated agent with a number of turns to take. Its tree grows up
// to the size that it asked for, and no further.
type actor struct {
	request  Request
	account  *account
	stubborn bool // it ignores its first eviction
	turns    int

	claim, command *claim
	size           int64
	steps          int  // until its turn, its rest or its parking ends
	parking        bool // it has obeyed an eviction
	hadTurn        bool // on this lease
}

type simulation struct {
	*testing.T
	queue
	chance          *rand.Rand
	clock           time.Time
	machine, cgroup int64
	actors          []*actor
	tally           map[verdict]int
}

func TestSimulatedOrgsFinishWithinTheirLimits(t *testing.T) {
	tally := map[verdict]int{}
	for seed := range uint64(200) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { newSimulation(t, seed, tally).run() })
	}
	if tally[delayed] == 0 || tally[evicted] == 0 {
		t.Errorf("memory was never short: %v", tally)
	}
}

func newSimulation(t *testing.T, seed uint64, tally map[verdict]int) *simulation {
	chance := rand.New(rand.NewPCG(seed, 0))
	between := func(low, high int64) int64 { return (low + chance.Int64N(high-low)) * mib }
	s := &simulation{T: t, chance: chance, clock: time.Unix(1, 0), tally: tally}
	s.machine, s.cgroup = between(600, 4000), between(600, 4000)*chance.Int64N(2)
	for range 1 + chance.IntN(3) {
		pool := &account{
			Limits:  Limits{Reserve: between(0, 1500), Limit: between(500, 1500) * chance.Int64N(2)},
			watched: map[string]int{"1": 1},
		}
		for i := range 2 + chance.IntN(7) {
			s.actors = append(s.actors, &actor{
				account: pool, turns: 1 + chance.IntN(4), stubborn: chance.IntN(10) == 0,
				request: Request{
					Role: fmt.Sprint(i), Expect: between(20, 500), Lead: i == 0, Summoned: chance.IntN(10) == 0,
					Heavy: chance.IntN(4) > 0, Evict: func() {}, Overgrown: func(_, _ int64) {},
				},
			})
		}
	}
	return s
}

func (s *simulation) run() {
	s.read()
	for step := 0; slices.ContainsFunc(s.actors, func(a *actor) bool { return a.turns > 0 }); step++ {
		if step > int(time.Hour/quickBeat) {
			for _, c := range s.claims {
				s.Logf("role %s: state %d, needs %s: %s", c.Role, c.state, Size(c.need), c.reason)
			}
			s.Fatalf("no end after an hour, with %+v", s.reading)
		}
		s.clock = s.clock.Add(quickBeat)
		for _, a := range s.actors {
			s.act(a)
		}
		if s.read(); step%5 == 0 {
			s.sample()
		}
		for _, d := range s.decide(s.clock) {
			s.obey(d)
		}
		if i := slices.IndexFunc(s.line(), func(c *claim) bool { return c.reason == "" }); i >= 0 {
			s.Fatalf("%s waits without a reason", s.line()[i].Role)
		}
	}
}

func (s *simulation) act(a *actor) {
	c := a.claim
	if c != nil && c.held() {
		a.size = min(a.size+s.chance.Int64N(c.need/2), c.need)
	}
	if a.command != nil {
		if a.command.held() {
			s.remove(a.command)
			a.command = nil
		}
		return
	}
	if a.steps--; a.steps > 0 {
		return
	}
	a.steps = s.chance.IntN(15)
	switch {
	case c == nil && a.turns > 0:
		a.claim, a.hadTurn = s.add(a.account, a.request), false
	case c == nil, c.state == waiting:
	case a.parking:
		s.release(a)
	case c.starting(s.clock): // its prompt comes a moment later
		c.startEnds = time.Time{}
		c.enter(idle, s.clock)
	case c.state == idle && a.turns > 0, c.state == blocked:
		c.enter(busy, s.clock)
	case c.state == busy:
		s.work(a)
	}
}

func (s *simulation) work(a *actor) {
	switch roll := s.chance.IntN(6); {
	case !a.request.Heavy:
		a.turns--
		s.release(a)
	case roll == 0:
		a.claim.enter(blocked, s.clock)
	case roll == 1:
		a.command = s.add(a.account, Request{Role: a.request.Role, Expect: 100 * mib, Guess: true})
	default:
		a.turns, a.hadTurn = a.turns-1, true
		a.claim.enter(idle, s.clock)
	}
}

func (s *simulation) release(a *actor) {
	s.remove(a.claim)
	a.claim, a.size, a.parking = nil, 0, false
}

// read measures the trees, and checks that they are within every bound.
func (s *simulation) read() {
	var all int64
	byPool := map[*account]int64{}
	for _, a := range s.actors {
		if a.claim != nil && a.claim.held() {
			a.claim.measure(a.size)
		}
		all += a.size
		if byPool[a.account] += a.size; a.account.Limit > 0 && byPool[a.account] > a.account.Limit {
			s.Fatalf("a pool uses %s of %s", Size(byPool[a.account]), Size(a.account.Limit))
		}
	}
	s.reading.Machine = headroom.Space{Total: s.machine, Free: s.machine - all}
	s.reading.Cgroup = headroom.Space{Total: s.cgroup, Free: s.cgroup - all}
	if free(s.reading.Machine) < 0 || free(s.reading.Cgroup) < 0 {
		s.Fatalf("overcommitted: %+v", s.reading)
	}
}

func (s *simulation) obey(d decision) {
	s.tally[d.verdict]++
	switch d.verdict {
	case refused, overgrown:
		s.Fatalf("%s keeps to a size that fits, yet it %s", d.claim.Role, describe(d))
	case granted:
		if n := len(s.where(func(c *claim) bool { return c.starting(s.clock) })); n > maxStarting {
			s.Fatalf("%d start at once", n)
		}
	case evicted:
		a := s.actors[slices.IndexFunc(s.actors, func(a *actor) bool { return a.claim == d.claim })]
		if a.claim.state != idle || !a.hadTurn {
			s.Fatalf("%s is evicted before it has finished a turn", a.request.Role)
		}
		a.parking, a.stubborn = !a.stubborn, false
	}
}

func TestATirelessLeadStarvesNobody(t *testing.T) {
	var q queue
	pool, now := &account{Limits: Limits{Limit: 100}}, time.Unix(1, 0)
	lead := Request{Role: "lead", Lead: true, Expect: 100}
	running := q.add(pool, lead)
	worker := q.add(pool, Request{Role: "dev", Expect: 100})
	q.decide(now)
	overtaken := -1
	for ; worker.state == waiting && overtaken < 100; overtaken++ {
		q.remove(running)
		running = q.add(pool, lead)
		q.decide(now)
	}
	equal(t, overtaken, maxPassed)
}
