package catalog

import (
	"math"

	"charm.land/catwalk/pkg/catwalk"
)

// A Price is in billionths of a US dollar per million tokens.
type Price struct {
	Input, Output, CacheRead, CacheWrite int64
}

// priceOf tells the two cache prices apart by size, because their fields have no
// fixed meaning: "in cached" is a write in some lists and a read in others, and
// both within one list. A read never costs more than input, and a write is never
// counted as less. Some entries repeat the output price, which is neither.
func priceOf(m catwalk.Model) *Price {
	input, output := nano(m.CostPer1MIn), nano(m.CostPer1MOut)
	if input <= 0 || output <= 0 {
		return nil
	}
	p := &Price{Input: input, Output: output, CacheRead: input, CacheWrite: input}
	for _, cached := range []int64{nano(m.CostPer1MInCached), nano(m.CostPer1MOutCached)} {
		if cached > 0 && cached != output {
			p.CacheRead, p.CacheWrite = min(p.CacheRead, cached), max(p.CacheWrite, cached)
		}
	}
	return p
}

func nano(dollars float64) int64 { return int64(math.Round(dollars * 1e9)) }
