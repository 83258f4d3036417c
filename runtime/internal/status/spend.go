package status

import (
	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

const nanoPerUSD = 1e9

// Spend shows an amount that is not empty as a status would.
func Spend(a spend.Amount) api.Spend { return spent(a, false) }

// spent gives a cost only where all of it is known. priced says that spending
// nothing is known to cost nothing.
func spent(a spend.Amount, priced bool) api.Spend {
	out := api.Spend{
		Tokens: a.Tokens(), Input: a.Input, CacheRead: a.CacheRead, CacheWrite: a.CacheWrite, Output: a.Output,
		Estimated: a.Estimated, Subscription: a.Notional,
	}
	if !a.Unpriced && (a.Priced || priced) {
		out.USD = new(float64(a.NanoUSD) / nanoPerUSD)
	}
	return out
}

func budget(limit spend.Limit) (b api.Budget) {
	if limit.Tokens > 0 {
		b.Tokens = &limit.Tokens
	}
	if limit.NanoUSD > 0 {
		b.USD = new(float64(limit.NanoUSD) / nanoPerUSD)
	}
	return b
}
