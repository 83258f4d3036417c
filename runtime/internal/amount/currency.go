package amount

import (
	"fmt"
	"math"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A Currency is what a budget's figure counts.
type Currency struct {
	// word may follow a figure, and changes nothing.
	noun, word, examples string
	// units gives what one of each comes to, and most the largest figure, which
	// leaves room for sums in an int64.
	units map[string]float64
	most  float64
}

// The smallest unit of USD is a billionth of a dollar.
var (
	Tokens = Currency{"a number of tokens", "tokens", `500_000, "500k" or "5M"`, map[string]float64{"": 1, "k": 1e3, "m": 1e6, "million": 1e6, "b": 1e9}, 1e15}
	USD    = Currency{"an amount of US dollars", "dollars", `20, 0.5 or "$20"`, map[string]float64{"": 1e9, "$": 1e9, "usd": 1e9}, 1e17}
)

// Noun is for a message, after "must be".
func (c Currency) Noun() string { return c.noun }

// Knows reports whether a unit is one of the currency's.
func (c Currency) Knows(unit string) bool { return c.units[unit] != 0 }

// figureOf returns what v comes to in the currency's smallest unit.
func (c Currency) figureOf(v *tomlfile.Value) (figure float64, ok bool) {
	q, ok := Of(v)
	scale, known := c.units[strings.TrimSpace(strings.TrimSuffix(q.Unit, c.word))]
	if scale == c.units[""] {
		v.RefuseGroupingPoint()
	}
	// Half a token is a slip, such as 1.5 for "1.5M".
	return math.Round(q.Number * scale), ok && known && (scale > 1 || q.Number == math.Trunc(q.Number))
}

// Read returns 0 for "unlimited", and for a mistake, so that no other follows
// from it.
func (c Currency) Read(v *tomlfile.Value, def int64) int64 {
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

// TokenCount reads a number of tokens that is least or more. It returns 0 if v is absent.
func TokenCount(v *tomlfile.Value, least int) int {
	if _, isText := v.Any().(string); !isText {
		return v.Int(0, least)
	}
	count, ok := Tokens.figureOf(v)
	if !ok || count < float64(least) || count > math.MaxInt32 {
		v.Fail(v.Name()+" must be "+Tokens.noun, `write it like 8_192 or "128k"`)
	}
	if !v.OK() {
		return 0
	}
	return int(count)
}
