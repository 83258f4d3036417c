// Package anthropic is the runner for Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/endpoint"
)

// defaultMaxTokens stands in where the host sets no cap, since the API needs
// one. It leaves room to think, and every model since Claude 4 allows it.
const defaultMaxTokens = 32_000

// Runner is the "anthropic" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "anthropic",
		Title: "Anthropic API",
		Kind:  hostabi.KindAPI,
		Features: []hostabi.Feature{
			hostabi.FeatureTools, hostabi.FeatureSteer, hostabi.FeatureInterrupt, hostabi.FeatureResume,
			hostabi.FeatureUsage, hostabi.FeatureQuota,
		},
		Settings: []hostabi.Setting{
			hostabi.SettingModel, hostabi.SettingEffort, hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv,
			hostabi.SettingMaxOutput, hostabi.SettingContextWindow,
		},
		Requires: []hostabi.Setting{hostabi.SettingModel},
		BaseURL:  "https://api.anthropic.com",
		Key:      &hostabi.Key{Env: "ANTHROPIC_API_KEY", Header: "X-Api-Key"},

		ContextSources: endpoint.ContextSources(""),
	},
	Open: func(host *sdk.Host, open hostabi.Open) sdk.Session { return endpoint.Open(host, open, format(open)) },
}

// format stores each prompt and result as a message of its own. The API joins
// those that follow one another into one turn.
func format(open hostabi.Open) endpoint.Format {
	p, fallback := newPreamble(open), defaultMaxTokens
	if open.ContextWindow > 0 {
		fallback = min(fallback, max(1, open.ContextWindow/4))
	}
	return endpoint.Format{
		Token:       p.token,
		Path:        "/v1/messages",
		Headers:     p.headers,
		BaseURLHint: baseURLHint(open.BaseURL),
		Body: func(maxOutput int) ([]byte, []byte) {
			return p.head, []byte(`],"max_tokens":` + strconv.Itoa(cmp.Or(maxOutput, fallback)) + "}")
		},
		Prompt: func(text string) []byte { return message("user", textBlock(text)) },
		Result: func(toolCall, text string, isError bool) []byte {
			result := sdk.Object{"type": "tool_result", "tool_use_id": toolCall, "content": []sdk.Object{textBlock(text)}}
			if isError {
				result["is_error"] = true
			}
			return message("user", result)
		},
		Bridge:    func(text string) []byte { return message("assistant", textBlock(text)) },
		NewReader: func() endpoint.Reader { return &reader{byIndex: map[int64]*block{}} },
		Adapt:     p.adapt,
	}
}

func textBlock(text string) sdk.Object { return sdk.Object{"type": "text", "text": text} }

func message(role string, content ...sdk.Object) []byte {
	return sdk.JSON(sdk.Object{"role": role, "content": content})
}

func baseURLHint(baseURL string) string {
	if root, ok := strings.CutSuffix(strings.TrimSuffix(baseURL, "/messages"), "/v1"); ok {
		return "base_url goes without /v1 for this runner: try " + root
	}
	return "check base_url, and that this server has /v1/messages"
}
