// Package openai is the runner for OpenAI's Chat Completions and Responses
// APIs, and for the servers that copy them: Ollama, llama.cpp, vLLM, OpenRouter
// and others.
package openai

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/endpoint"
)

const vendorURL = "https://api.openai.com/v1"

// Runner is the "openai" runner.
var Runner = sdk.Runner{
	Manifest: hostabi.Runner{
		Name:  "openai",
		Title: "OpenAI and compatible servers",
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
		Options: []hostabi.Option{{
			Name: "api", Type: hostabi.OptionString, Values: []string{"chat", "responses"},
			Help: `the API to call: "chat" for Chat Completions (the default), or "responses"`,
		}},
		BaseURL: vendorURL,
		Key:     &hostabi.Key{Env: "OPENAI_API_KEY", Header: "Authorization", Prefix: "Bearer "},

		ContextSources: endpoint.ContextSources("../"),
	},
	Open: func(host *sdk.Host, open hostabi.Open) sdk.Session {
		if gjson.GetBytes(open.Options, "api").Str == "responses" {
			return endpoint.Open(host, open, responsesFormat(open))
		}
		return endpoint.Open(host, open, chatFormat(open))
	},
}

func baseURLHint(baseURL, path string) string {
	switch {
	case strings.HasSuffix(baseURL, path):
		return "remove " + path + " from the end of base_url"
	case !strings.Contains(baseURL, "/v1"):
		return "base_url usually ends in /v1: try " + baseURL + "/v1"
	}
	return "check base_url, and that this server has " + path
}

// openArray encodes the fields of a request, then opens its array of entries.
func openArray(fields sdk.Object, key string) []byte {
	head := sdk.JSON(fields)
	return append(head[:len(head)-1], `,"`+key+`":[`...)
}

func userMessage(text string) []byte { return sdk.JSON(sdk.Object{"role": "user", "content": text}) }

// resultText marks an error in words, since neither API has a field for that.
func resultText(text string, isError bool) string {
	if isError {
		return "Error: " + text
	}
	return text
}

// argumentsText takes arguments as a string, which is the rule, or as an object.
func argumentsText(arguments gjson.Result) string {
	if arguments.Type == gjson.Null {
		return ""
	}
	return arguments.String()
}
