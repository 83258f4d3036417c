// Package spend counts tokens and money, in integers.
package spend

import (
	"math"
	"math/big"
)

// BytesPerToken is on the low side for prose and code, so that an estimate errs
// toward charging too much.
const BytesPerToken = 3

const million = 1_000_000

// An Amount is what some model calls used. No figure includes another.
type Amount struct {
	Input      int64 `json:"input,omitempty"`
	CacheRead  int64 `json:"cache_read,omitempty"`
	CacheWrite int64 `json:"cache_write,omitempty"`
	Output     int64 `json:"output,omitempty"`
	NanoUSD    int64 `json:"nano_usd,omitempty"`
	// Priced says that some of it had a known cost, and Unpriced that some had
	// none, so that NanoUSD is not the whole.
	Priced   bool `json:"priced,omitempty"`
	Unpriced bool `json:"unpriced,omitempty"`
	// Estimated says that some of it was not counted by the provider.
	Estimated bool `json:"estimated,omitempty"`
	// Notional says that some of it was on a CLI's own login, where the cost is
	// what it would have been by the token, and need not be billed.
	Notional bool `json:"notional,omitempty"`
}

// Estimate guesses what a call used from the bytes that went each way.
func Estimate(sent, received int64) Amount {
	tokens := func(bytes int64) int64 { return (bytes + BytesPerToken - 1) / BytesPerToken }
	return Amount{Input: tokens(sent), Output: tokens(received), Estimated: true}
}

// Tokens leaves out cache reads, which cost a fraction of the rest and would
// dwarf it.
func (a Amount) Tokens() int64 { return a.Input + a.CacheWrite + a.Output }

// Empty reports whether nothing was used.
func (a Amount) Empty() bool { return a.Tokens() == 0 && a.CacheRead == 0 && a.NanoUSD == 0 }

// Add adds b to a.
func (a *Amount) Add(b Amount) {
	a.Input += b.Input
	a.CacheRead += b.CacheRead
	a.CacheWrite += b.CacheWrite
	a.Output += b.Output
	a.NanoUSD += b.NanoUSD
	a.Priced = a.Priced || b.Priced
	a.Unpriced = a.Unpriced || b.Unpriced
	a.Estimated = a.Estimated || b.Estimated
	a.Notional = a.Notional || b.Notional
}

// A Price is in billionths of a dollar per million tokens.
type Price struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Scaled returns the price at which what was thought to cost listed costs billed,
// rounded up, and a thousand times this one at most.
func (p Price) Scaled(billed, listed int64) Price {
	factor := min(float64(billed)/float64(listed), 1000)
	scale := func(rate int64) int64 { return int64(math.Ceil(float64(rate) * factor)) }
	return Price{Input: scale(p.Input), Output: scale(p.Output), CacheRead: scale(p.CacheRead), CacheWrite: scale(p.CacheWrite)}
}

// At returns a with its cost worked out from p, rounded up. With a nil price it
// keeps the cost that it has, or is marked as having none.
func (a Amount) At(p *Price) Amount {
	if p == nil {
		a.Unpriced = !a.Priced && !a.Empty()
		return a
	}
	sum := big.NewInt(million - 1)
	for _, part := range [][2]int64{
		{a.Input, p.Input}, {a.Output, p.Output}, {a.CacheRead, p.CacheRead}, {a.CacheWrite, p.CacheWrite},
	} {
		sum.Add(sum, new(big.Int).Mul(big.NewInt(part[0]), big.NewInt(part[1])))
	}
	a.NanoUSD, a.Priced = sum.Div(sum, big.NewInt(million)).Int64(), true
	return a
}
