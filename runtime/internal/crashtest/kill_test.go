//go:build linux

package crashtest

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/engine"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

var (
	killCount = flag.Int("kills", 15, "how many kills to send")
	killSeed  = flag.Uint64("seed", 1, "the seed that aims the kills; 0 picks one")
)

func TestKillsLoseAndRepeatNothing(t *testing.T) {
	seed := *killSeed
	if seed == 0 {
		seed = rand.Uint64()
	}
	t.Logf("seed %d; again with: make crashtest KILLS=%d SEED=%[1]d", seed, *killCount)
	c := &campaign{random: rand.New(rand.NewPCG(seed, 0)), counts: map[string]int{}}
	ok := t.Run("undisturbed", c.rehearse)
	for n := 1; ok && c.kills < *killCount; n++ {
		ok = t.Run(fmt.Sprint("run", n), c.attack)
	}
	t.Logf("%d kills; the last process went %s after its host at worst", c.kills, c.slowest.Round(time.Millisecond))
	for _, name := range slices.Sorted(maps.Keys(c.counts)) {
		t.Logf("%10d %s", c.counts[name], name)
	}
}

// A campaign deals kills out over runs, and keeps the figures.
type campaign struct {
	random *rand.Rand
	// startUp is how long a host takes to make its first call.
	startUp time.Duration
	kills   int
	slowest time.Duration
	counts  map[string]int
}

// rehearse shows that the plot has all that the kills are meant to hit.
func (c *campaign) rehearse(t *testing.T) {
	tr, began := newTrial(t), time.Now()
	h, release := tr.runUntil(1)
	c.startUp = time.Since(began)
	release()
	h.expect(0)
	tr.judge()
	counts := tr.model.counts
	if len(tr.checkpoints()) == 0 || counts["new conversations of "+wordy] == 0 || len(tr.model.ran) != 2*tasks {
		t.Errorf("want checkpoints, handovers and all commands, got %d, %v and %d", len(tr.checkpoints()), counts, len(tr.model.ran))
	}
}

func (c *campaign) attack(t *testing.T) {
	tr := newTrial(t)
	for over := false; !over; {
		h := tr.run()
		if c.kills == *killCount {
			h.expect(0)
			break
		}
		aim := c.aim(tr, h)
		c.slowest = max(c.slowest, h.kill())
		switch code, _ := h.wait(); {
		case h.cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL:
			c.kills++
			c.counts["kills "+aim]++
		case aim == whileStopping && (code == 3 || code == -1):
		default:
			h.expect(0)
		}
		status := tr.audit()
		if over = status.State == api.Achieved && tr.outcomeIsStored(); status.State == api.Paused && c.random.IntN(8) == 0 {
			tr.send(workers[c.random.IntN(len(workers))])
		}
	}
	tr.judge()
	c.tally(tr)
}

const whileStopping = "after a SIGTERM"

// aim returns at the instant for a kill, and names it.
func (c *campaign) aim(tr trial, h *host) string {
	within := func(d time.Duration) { time.Sleep(time.Duration(c.random.Int64N(int64(d)))) }
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	concluded := func() bool { return locked(tr.model, func() bool { return tr.model.concluded }) }
	calls, marks := tr.model.callCount(), tr.read("workspace", "marks")

	dice := c.random.IntN(100)
	switch folder := tr.store(); {
	case !exists(folder) && dice < 70:
		h.until("store", func() bool { return exists(folder) })
		within(c.startUp / 10)
		return "as the store is created"
	case dice < 25:
		within(c.startUp)
		return "during start-up and restore"
	case dice < 40:
		h.until("command", func() bool { return tr.read("workspace", "marks") != marks })
		within(30 * time.Millisecond)
		return "in a command"
	}
	calls += 1 + c.random.IntN(10)
	was := concluded()
	h.until("model call", func() bool { return tr.model.callCount() >= calls || concluded() != was })
	switch {
	case concluded():
		within(c.startUp / 5)
		return "as the run ends"
	case dice < 48:
		h.signal(syscall.SIGTERM)
		within(200 * time.Millisecond)
		return whileStopping
	}
	within(time.Millisecond << c.random.IntN(7))
	return "after a model call"
}

// outcomeIsStored tells a run that is over from one that status shows as it will be
// recovered, and that the next host has yet to end.
func (tr trial) outcomeIsStored() (stored bool) {
	tr.withStore(func(st *store.Store, run string) {
		state, err := engine.Load(tr.t.Context(), st, run, engine.Latest)
		must(tr.t, err)
		stored = state.State.Ended()
	})
	return stored
}

// send mails a role of a run that no host has.
func (tr trial) send(role string) {
	mark := fmt.Sprint("letter-operator-", tr.hosts)
	tr.start("send", role, mark).expect(0, "sent to")
	tr.model.Lock()
	defer tr.model.Unlock()
	tr.model.owed[mark] = role
}

func (c *campaign) tally(tr trial) {
	m := tr.model
	m.Lock()
	defer m.Unlock()
	for name, n := range m.counts {
		c.counts[name] += n
	}
	c.counts["runs achieved"]++
	c.counts["runs with a checkpoint"] += min(1, len(tr.checkpoints()))
	c.counts["model calls"] += m.calls
	c.counts["tasks done"] += len(m.tasks)
	c.counts["messages accepted and delivered"] += len(m.owed)
	c.counts["commands run"] += len(strings.Fields(tr.read("workspace", "marks")))
	c.counts["tokens billed"] += m.tokens
	c.counts["tokens charged"] += int(tr.status().Spend.Tokens)
}
