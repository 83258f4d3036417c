package spend

import (
	"math"
	"math/big"
)

// A Limit is so many tokens and so much money. As a budget, 0 sets no limit.
type Limit struct {
	Tokens  int64 `json:"tokens,omitempty"`
	NanoUSD int64 `json:"nano_usd,omitempty"`
}

// Unlimited is the output that an account without limits can pay for.
const Unlimited = math.MaxInt64

// Bound is the most that a call can be charged. Nobody knows beforehand which
// input a cache will hold or take in, so all of it is priced at the dearest rate.
func Bound(input, output int64, p *Price) Amount {
	if p != nil {
		p = &Price{Input: max(p.Input, p.CacheRead, p.CacheWrite), Output: p.Output}
	}
	return Amount{Input: input, Output: output, Estimated: true}.At(p)
}

// An Account is a budget, with what has been drawn on it.
type Account struct {
	Budget Limit
	Spent  Amount
}

// Affords returns how much output the account can pay for after a call's input,
// with reserved set aside. It is negative if the input alone is too much. Without a
// price, no budget of money can pay for anything.
func (a Account) Affords(input int64, p *Price, reserved Limit) int64 {
	output := int64(Unlimited)
	if a.Budget.Tokens > 0 {
		output = a.Budget.Tokens - a.Spent.Tokens() - reserved.Tokens - input
	}
	if a.Budget.NanoUSD == 0 {
		return output
	}
	// One is kept back, for the rounding of the two parts together.
	left := a.Budget.NanoUSD - a.Spent.NanoUSD - reserved.NanoUSD - Bound(input, 0, p).NanoUSD - 1
	switch {
	case p == nil || left < 0:
		return -1
	case p.Output == 0:
		return output
	}
	tokens := new(big.Int).Mul(big.NewInt(left), big.NewInt(million))
	if tokens.Div(tokens, big.NewInt(p.Output)); tokens.IsInt64() {
		return min(output, tokens.Int64())
	}
	return output
}

// Past reports whether this percentage of the tokens or of the money is spent.
func (a Account) Past(percent int64) bool {
	past := func(spent, budget int64) bool {
		return budget > 0 && spent >= budget/100*percent+budget%100*percent/100
	}
	return past(a.Spent.Tokens(), a.Budget.Tokens) || past(a.Spent.NanoUSD, a.Budget.NanoUSD)
}
