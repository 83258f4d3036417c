package view

import (
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

// Footer is one row that says what a run has cost, who works and what holds others up.
// Its parts are in the order in which they matter, since the row may be cut.
func Footer(style tty.Style, s api.Status, elapsed time.Duration) string {
	parts := []string{elapsed.Truncate(time.Second).String(), cost(s)}
	if today := against(s.Today, s.DailyBudget); today != "" {
		parts = append(parts, "today "+today)
	}
	if s.Held {
		parts = append(parts, "paused")
	}
	for _, pause := range s.Pauses {
		parts = append(parts, "provider "+pause.Provider+" paused until "+clock(s.Updated, pause.Until))
	}
	if s.Pressure {
		parts = append(parts, "memory is short")
	}
	if s.MemoryError != "" {
		parts = append(parts, "memory not fully measured")
	}
	parts = append(parts, doings(s)...)
	for _, r := range s.Roles {
		if has := join(", ", against(r.Spend, r.Budget), size(r.Memory)); has != "" {
			parts = append(parts, r.ID+" "+has)
		}
	}
	const echo = len("^C ") // must not wrap the row
	return style.Paint(tty.Faint, safe.Clip(safe.Line(strings.Join(parts, " · ")), style.Columns-echo))
}

// doings groups the roles by what they do. Those who work come first, and those who
// are queued are in their order.
func doings(s api.Status) []string {
	var order []string
	who := map[string][]string{}
	firstNeed := map[string]string{}
	for _, r := range slices.SortedStableFunc(slices.Values(s.Roles), func(a, b api.Role) int { return a.Place - b.Place }) {
		doing := stateOf(r)
		if doing == "idle" || doing == "parked" || doing == "removed" {
			continue
		}
		if who[doing] == nil {
			order = append(order, doing)
			if r.WaitingFor == "memory" {
				firstNeed[doing] = r.Reason
			}
		}
		if r.Fallback {
			r.ID += " (on fallback " + r.Provider + ")"
		}
		who[doing] = append(who[doing], r.ID)
	}
	if i := slices.Index(order, "working"); i > 0 {
		order = slices.Insert(slices.Delete(order, i, i+1), 0, "working")
	}
	for i, doing := range order {
		order[i] = join(": ", list(who[doing])+" "+doing, firstNeed[doing])
	}
	return order
}
