package view

import (
	"slices"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/runtime/api"
)

const (
	// endedShown is how many of the latest sub-agents that have ended a status lists,
	// and lettersShown how many of the latest letters.
	endedShown, lettersShown = 5, 3
)

// agents shows the sub-agents that are at work, and the last few that were.
func (p *page) agents(s api.Status, now time.Time) {
	var rows [][]string
	over := 0
	for _, a := range slices.Backward(s.Agents) {
		if ended(a.State) {
			if over++; over > endedShown {
				continue
			}
		}
		m := memberOf(a)
		rows = append(rows, append(roleSpend(m.Role), size(a.Memory), safe.Line(m.doing(now))))
	}
	slices.Reverse(rows)
	p.table("sub-agents", rows)
	if over > endedShown {
		p.field("", "and "+plural(over-endedShown, "earlier one")+"; --json has all")
	}
}

// claims shows each file on the desk, with its holder and its queue.
func (p *page) claims(claims []api.Claim) {
	queues := map[string][]string{}
	for _, c := range claims {
		if !c.Held {
			queues[c.Path] = append(queues[c.Path], c.Role)
		}
	}
	var rows [][]string
	for _, c := range claims {
		if !c.Held {
			continue
		}
		intent := safe.Line(c.Intent)
		if queue := queues[c.Path]; len(queue) > 0 {
			intent += " (next: " + list(queue) + ")"
		}
		rows = append(rows, []string{safe.Clip(safe.Line(c.Path), 40), c.Role, intent})
	}
	p.table("files", rows)
}

// letters shows how the latest mail to the operator begins.
func (p *page) letters(mail []api.Letter, now time.Time) {
	name := "mail"
	for _, l := range mail[max(len(mail)-lettersShown, 0):] {
		p.field(name, p.clip(labelWidth, safe.Line(clock(now, l.Time)+"  "+l.From+": "+join(": ", l.Subject, l.Text))))
		name = ""
	}
}
