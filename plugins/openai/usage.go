package openai

import (
	"cmp"
	"math"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
)

// parseUsage reads either API's usage object, given its names for the input and
// output tokens. In both, the input includes what was cached.
func parseUsage(usage gjson.Result, inputKey, outputKey string) hostabi.Usage {
	input, details := usage.Get(inputKey).Int(), usage.Get(inputKey+"_details")
	u := hostabi.Usage{
		CacheRead: cmp.Or(
			details.Get("cached_tokens").Int(),
			usage.Get("prompt_cache_hit_tokens").Int(), // DeepSeek
			usage.Get("cached_tokens").Int(),           // Moonshot
		),
		CacheWrite: details.Get("cache_write_tokens").Int(),
		Output:     usage.Get(outputKey).Int(),
	}
	u.Input = max(0, input-u.CacheRead-u.CacheWrite)
	hasOutput := usage.Get(outputKey).Type == gjson.Number || usage.Get("total_tokens").Int() > input
	u.Unknown = usage.Get(inputKey).Type != gjson.Number || !hasOutput
	if input > 0 {
		// Some servers count reasoning in the total alone.
		u.Output = max(u.Output, usage.Get("total_tokens").Int()-input)
	}
	if cost := usage.Get("cost"); cost.Type == gjson.Number {
		usd := cost.Num
		if usage.Get("is_byok").Bool() {
			// With the user's own key, OpenRouter's cost is only its fee.
			usd += usage.Get("cost_details.upstream_inference_cost").Num
		}
		u.NanoUSD, u.Priced = int64(math.Round(usd*1e9)), true
	}
	return u
}
