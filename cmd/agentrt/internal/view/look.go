package view

import (
	"fmt"
	"slices"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
)

// A look is how a state is marked in a list.
type look struct {
	name, mark string
	tone       tty.Tone
}

var (
	asking  = look{"asking you", "!", tty.Warning}
	failed  = look{"failed", "✗", tty.Bad}
	busy    = look{"working", "●", tty.Good}
	waiting = look{"waiting", "○", tty.Plain}
	done    = look{"done", "✓", tty.Faint}
	idle    = look{"idle", "·", tty.Faint}

	// memberLooks are in the order in which members deserve a glance.
	memberLooks = []look{asking, failed, busy, waiting, idle, done}
)

func (m Member) look() look {
	switch {
	case slices.Contains([]string{"approval", "answer", "gate"}, m.WaitingFor):
		return asking
	case m.State == "waiting":
		return waiting
	case m.State == "done":
		return done
	case m.State == "failed", m.State == "timed_out":
		return failed
	case m.State == "working", m.State == "starting", m.State == "stopping":
		return busy
	}
	return idle
}

// Census counts members by what they do.
func Census(members []Member) string {
	counts := map[look]int{}
	for _, m := range members {
		if !m.Gone() {
			counts[m.look()]++
		}
	}
	text := ""
	for _, l := range memberLooks {
		if counts[l] > 0 {
			text = join(", ", text, fmt.Sprint(counts[l], " ", l.name))
		}
	}
	return text
}
