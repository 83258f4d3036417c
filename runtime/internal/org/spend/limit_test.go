package spend

import (
	"math/rand/v2"
	"testing"
)

func TestWhatAnAccountAffordsNeverPassesItsBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Figures of every magnitude, and zero.
	upTo := func(bits int) int64 { return random.Int64N(1 << random.IntN(bits+1)) }
	for range 50_000 {
		price := &Price{Input: upTo(38), Output: upTo(38), CacheRead: upTo(38), CacheWrite: upTo(38)}
		account := Account{Budget: Limit{upTo(30), upTo(44)}, Spent: Amount{Input: upTo(20), NanoUSD: upTo(32)}}
		input, reserved := upTo(20), Limit{upTo(20), upTo(32)}
		output := account.Affords(input, price, reserved)
		if output < 0 || output > 1<<40 {
			continue
		}
		fits := func(a Amount) bool {
			a.Add(account.Spent)
			b := account.Budget
			return (b.Tokens == 0 || a.Tokens()+reserved.Tokens <= b.Tokens) && (b.NanoUSD == 0 || a.NanoUSD+reserved.NanoUSD <= b.NanoUSD)
		}
		read := random.Int64N(input + 1)
		written := random.Int64N(input - read + 1)
		used := Amount{Input: input - read - written, CacheRead: read, CacheWrite: written, Output: output}.At(price)
		if bound := Bound(input, output, price); !fits(bound) || used.NanoUSD > bound.NanoUSD || used.Tokens() > bound.Tokens() {
			t.Fatalf("%+v with %+v reserved affords %+v at %+v, bounded by %+v", account, reserved, used, price, bound)
		}
	}
}

func TestAnAccountAffordsAllThatIsLeft(t *testing.T) {
	price := &Price{Input: 3e9, Output: 15e9, CacheWrite: 3.75e9}
	for name, c := range map[string]struct {
		budget Limit
		price  *Price
		want   int64
	}{
		"no limit":                {Limit{}, nil, Unlimited},
		"tokens":                  {Limit{Tokens: 5000}, nil, 4000},
		"money":                   {Limit{NanoUSD: 1e8}, price, 6416},
		"the tighter of the two":  {Limit{Tokens: 5000, NanoUSD: 1e8}, price, 4000},
		"a free model":            {Limit{NanoUSD: 1e8}, &Price{}, Unlimited},
		"money without any price": {Limit{NanoUSD: 1e8}, nil, -1},
	} {
		if got := (Account{Budget: c.budget}).Affords(1000, c.price, Limit{}); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
