package admit

import (
	"errors"
	"fmt"
)

// Limits bound the memory of one pool. Sizes are in bytes.
type Limits struct {
	// Reserve is kept free on the machine, or ReservePercent (0 to 100) of its
	// memory if that is more. Neither applies to a cgroup.
	Reserve        int64
	ReservePercent float64
	// Limit is for all of the pool's leases together; 0 sets none.
	Limit int64
}

func (l Limits) reserve(machine int64) int64 {
	return max(l.Reserve, int64(l.ReservePercent/100*float64(machine)))
}

// A Request asks for the memory of one session or one shell command.
//
// Its callbacks may be nil. They run with no lock held, so they may block and
// may use the lease. None is dispatched after Release, but Release does not wait
// for one that already was.
type Request struct {
	Role   string
	Expect int64
	// Guess says that Expect is only a default: it shrinks to what could ever
	// fit, where a known size would be refused.
	Guess bool
	// Kind names the requests of a pool that are alike. While a guess waits, it
	// rises to what the others of its kind are seen to take.
	Kind string
	// Limit is for this lease's trees; 0 sets none.
	Limit int64
	// Summoned requests, which the operator caused, go first; then the lead's.
	Lead, Summoned bool
	// Heavy marks a session. Their starts are staggered: few at a time are short
	// of [Lease.Ready]. One is taken to wait for the other requests of its role.
	Heavy bool

	// Waiting is called once, by Acquire itself, if the request has to wait.
	// [Pool.Report] has the reason as it changes.
	Waiting func(reason string) `json:"-"`
	// Evict asks the holder of an idle lease to release it. The holder may
	// decline, by calling Busy or by doing nothing.
	Evict func() `json:"-"`
	// Overgrown asks the holder to stop its trees, again and again until it
	// does. The figures are the lease's if it has passed its own Limit. They
	// are the pool's if that has, and this lease is furthest over Expect.
	Overgrown func(used, limit int64) `json:"-"`
}

// errClosed is returned by Acquire once its pool or the admitter is closed.
var errClosed = errors.New("no more agents are admitted: the run is stopping")

// A bound is one of the three things that memory can run short against.
type bound string

// The bounds, as messages name them.
const (
	byMachine bound = "the machine"
	byCgroup  bound = "the cgroup"
	byLimit   bound = "memory.limit"
)

// NeverFitsError refuses a request that would not fit even if it were alone.
type NeverFitsError struct {
	Role       string
	Need, Have int64
	bound      bound
}

func (e *NeverFitsError) Error() string {
	return fmt.Sprintf("role %s %s\n  %s", e.Role, e.Cause(), e.Hint())
}

// Cause has both figures, and lacks a subject.
func (e *NeverFitsError) Cause() string {
	return fmt.Sprintf("needs %s of memory, and %s allows only %s", Size(e.Need), e.bound, Size(e.Have))
}

// Hint is the next step.
func (e *NeverFitsError) Hint() string {
	step := "raise that limit"
	if e.bound == byMachine {
		step = "use a larger machine"
	}
	return step + ", or lower the role's memory.expect"
}

// Size formats bytes as reasons do: "400 MiB", "23.5 GiB".
func Size(bytes int64) string {
	if bytes >= 10<<30 {
		return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
	}
	return fmt.Sprintf("%d MiB", max(bytes, 0)>>20)
}
