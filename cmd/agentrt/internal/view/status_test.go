package view

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

func TestAStatusShowsWhatIsShort(t *testing.T) {
	now := time.Date(2030, 1, 1, 10, 0, 0, 0, time.Local)
	login := api.Spend{Tokens: 1200, USD: new(0.5), Subscription: true}
	s := api.Status{
		Org: "team", Run: "r", State: api.Running, Goal: "Do it.", Workspace: "work", URL: "live", Started: now, Updated: now,
		Spend: login, Budget: api.Budget{Tokens: new(int64(5e6))}, Pressure: true, MemoryError: "no cgroup",
		Pauses: []api.Pause{{Provider: "p", Until: now.Add(time.Hour), Reason: "no quota"}},
		Roles: []api.Role{
			{ID: "lead", State: "working", Provider: "spare", Fallback: true, Spend: login, Memory: 412 << 20},
			{ID: "qa", State: "waiting", WaitingFor: "memory", Place: 2, Reason: "needs 400 MiB, queued behind dev"},
			{ID: "dev", State: "waiting", WaitingFor: "memory", Place: 1, Reason: "needs 400 MiB, 120 MiB free", Budget: api.Budget{Tokens: new(int64(5e5))}},
		},
	}
	check(t, Status(tty.Style{}, DefaultFile, s, now), `team: running for 0s (run r)
goal       Do it.
provider   p is paused for 1h0m0s, until 11:00:00: no quota
           end the pause early with: agentrt pause --off
fallback   lead is on provider spare, its default model, in place of its own
memory     is short, so fewer agents work at once and idle ones are parked
memory     is not fully measured: no cgroup
roles      lead  1,200 tokens      $0.50 at list prices  412 MiB  working
           qa    0 tokens                                         waiting for memory (place 2): needs 400 MiB, queued behind dev
           dev   0 of 500k tokens                                 waiting for memory (place 1): needs 400 MiB, 120 MiB free
spent      1,200 of 5M tokens, $0.50 at list prices
           the cost of use on a CLI's own login is an estimate at list prices, not a bill
workspace  work
`)
}

func TestLaterTasksDoNotCrowdOutOneThatFailed(t *testing.T) {
	s := api.Status{State: api.Achieved, Result: &api.Result{}, Tasks: []api.Task{{ID: "t0", State: "failed", Title: "The hard part"}}}
	for i := range 2 * doneShown {
		s.Tasks = append(s.Tasks, api.Task{ID: fmt.Sprint("t", i+1), State: "done"})
	}
	for _, shown := range []string{Status(tty.Style{}, DefaultFile, s, s.Updated), Ending(tty.Style{}, DefaultFile, s)} {
		if !strings.Contains(shown, "not done   1 failed\n") || !strings.Contains(shown, "The hard part") {
			t.Errorf("got:\n%s", shown)
		}
	}
}

func TestNoErrorOrTitleActsOnTheTerminal(t *testing.T) {
	const text = "Look\x1b[2J"
	s := api.Status{State: api.Running, Tasks: []api.Task{{ID: "t1", State: "running", Title: text}}}
	for _, shown := range []string{Error(errors.New(text)), Status(tty.Style{}, DefaultFile, s, time.Now())} {
		if !strings.Contains(shown, `Look\x1b[2J`) {
			t.Errorf("it is shown as %q", shown)
		}
	}
}
