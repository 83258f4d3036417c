package config

import (
	"fmt"
	"math"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A Budget is the most that may be spent. A figure of 0 is no limit.
type Budget struct{ Tokens, NanoUSD int64 }

const defaultTokens = 5_000_000

// A currency is what a budget's figure counts.
type currency struct {
	// word may follow a figure, and changes nothing.
	noun, word, examples string
	// units gives what one of each comes to, and most the largest figure, which
	// leaves room for sums in an int64.
	units map[string]float64
	most  float64
}

var (
	inTokens = currency{"a number of tokens", "tokens", `500_000, "500k" or "5M"`, map[string]float64{"": 1, "k": 1e3, "m": 1e6, "million": 1e6, "b": 1e9}, 1e15}
	inUSD    = currency{"an amount of US dollars", "dollars", `20, 0.5 or "$20"`, map[string]float64{"": 1e9, "$": 1e9, "usd": 1e9}, 1e17}
)

// figureOf returns what v comes to in the currency's smallest unit.
func (c currency) figureOf(v *tomlfile.Value) (figure float64, ok bool) {
	q, ok := quantityOf(v)
	scale, known := c.units[strings.TrimSpace(strings.TrimSuffix(q.unit, c.word))]
	if scale == c.units[""] {
		v.RefuseGroupingPoint()
	}
	// Half a token is a slip, such as 1.5 for "1.5M".
	return math.Round(q.number * scale), ok && known && (scale > 1 || q.number == math.Trunc(q.number))
}

// read returns 0 for "unlimited", and for a mistake, so that no other follows
// from it.
func (c currency) read(v *tomlfile.Value, def int64) int64 {
	if !v.IsSet() {
		return def
	}
	if text, _ := v.Any().(string); strings.EqualFold(strings.TrimSpace(text), "unlimited") {
		return 0
	}
	switch figure, ok := c.figureOf(v); {
	case !ok || !v.OK():
		v.Fail(v.Name()+" must be "+c.noun, fmt.Sprintf(`write it like %s, or write "unlimited"`, c.examples))
	case figure <= 0:
		v.Fail(v.Name()+" must be more than zero", `for no limit, write "unlimited"`)
	case figure > c.most:
		v.Fail(v.Name()+" is too large", `for no limit, write "unlimited"`)
	default:
		return int64(figure)
	}
	return 0
}

func (l *loader) readBudget(t *tomlfile.Value) {
	l.budget = t
	l.org.Budget = Budget{inTokens.read(t.Get("tokens"), defaultTokens), inUSD.read(t.Get("usd"), 0)}
	l.org.Daily = Budget{inTokens.read(t.Get("daily_tokens"), 0), inUSD.read(t.Get("daily_usd"), 0)}
}

func (l *loader) readRoleBudget(t *tomlfile.Value) Budget {
	within := func(key string, c currency, orgs int64) int64 {
		v := t.Get(key)
		own := c.read(v, 0)
		if orgs > 0 && own > orgs {
			limit := fmt.Sprintf("%d by default", orgs)
			if written := l.budget.Peek(key); written.IsSet() {
				limit = asWritten(written)
			}
			v.Fail(fmt.Sprintf("%s is %s, but the whole org's is %s", v.Name(), asWritten(v), limit),
				fmt.Sprintf("a role's budget is part of the org's: lower it, or raise %s under [budget]", key))
		}
		return own
	}
	return Budget{within("tokens", inTokens, l.org.Budget.Tokens), within("usd", inUSD, l.org.Budget.NanoUSD)}
}

// TokenCount reads a number of tokens that is least or more. It returns 0 if v is absent.
func TokenCount(v *tomlfile.Value, least int) int {
	if _, isText := v.Any().(string); !isText {
		return v.Int(0, least)
	}
	count, ok := inTokens.figureOf(v)
	if !ok || count < float64(least) || count > math.MaxInt32 {
		v.Fail(v.Name()+" must be "+inTokens.noun, `write it like 8_192 or "128k"`)
	}
	if !v.OK() {
		return 0
	}
	return int(count)
}
