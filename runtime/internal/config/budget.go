package config

import (
	"fmt"

	"github.com/agentrt/agentrt/runtime/internal/amount"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A Budget is the most that may be spent. A figure of 0 is no limit.
type Budget struct{ Tokens, NanoUSD int64 }

const defaultTokens = 5_000_000

func (l *loader) readBudget(t *tomlfile.Value) {
	l.budget = t
	l.org.Budget = Budget{amount.Tokens.Read(t.Get("tokens"), defaultTokens), amount.USD.Read(t.Get("usd"), 0)}
	l.org.Daily = Budget{amount.Tokens.Read(t.Get("daily_tokens"), 0), amount.USD.Read(t.Get("daily_usd"), 0)}
}

func (l *loader) readRoleBudget(t *tomlfile.Value) Budget {
	within := func(key string, c amount.Currency, orgs int64) int64 {
		v := t.Get(key)
		own := c.Read(v, 0)
		if orgs > 0 && own > orgs {
			limit := fmt.Sprintf("%d by default", orgs)
			if written := l.budget.Peek(key); written.IsSet() {
				limit = amount.AsWritten(written)
			}
			v.Fail(fmt.Sprintf("%s is %s, but the whole org's is %s", v.Name(), amount.AsWritten(v), limit),
				fmt.Sprintf("a role's budget is part of the org's: lower it, or raise %s under [budget]", key))
		}
		return own
	}
	return Budget{within("tokens", amount.Tokens, l.org.Budget.Tokens), within("usd", amount.USD, l.org.Budget.NanoUSD)}
}
