// Package wire describes the common model APIs, for [hostabi.Runner.Wires]. Each
// takes the base URL as its vendor's own SDK does.
package wire

import "github.com/agentrt/agentrt/hostabi"

var bearer = hostabi.WireKey{Header: "Authorization", Prefix: "Bearer "}

// Messages is Anthropic's API. Its base URL has no version.
var Messages = hostabi.Wire{
	Name:      "Messages",
	Calls:     []string{"POST /v1/messages"},
	Free:      []string{"POST /v1/messages/count_tokens", "GET /v1/models", "GET /v1/models/{model}", "HEAD /"},
	Keys:      []hostabi.WireKey{{Header: "X-Api-Key"}, bearer},
	Model:     "model",
	Unbounded: []string{"thread.previous_message_id"},
	Cap:       hostabi.WireCap{Fields: []string{"max_tokens"}, Above: []string{"thinking.budget_tokens"}},
	Usage: hostabi.WireUsage{
		In:         []string{"usage", "message.usage"},
		Input:      []string{"input_tokens"},
		Output:     []string{"output_tokens"},
		CacheRead:  []string{"cache_read_input_tokens"},
		CacheWrite: []string{"cache_creation_input_tokens"},
		Rounds:     "iterations",
	},
	Content: []string{"delta.text", "delta.thinking", "delta.partial_json", "content.text", "content.thinking", "content.input"},
	Final:   []hostabi.WireEvent{{Field: "delta.stop_reason"}, {Field: "type", Is: "message_stop"}},
	Last:    []hostabi.WireEvent{{Field: "type", Is: "message_stop"}, {Field: "type", Is: "error"}},
}

// Chat is OpenAI's Chat Completions, which most other servers also speak. Its
// base URL ends in the version.
var Chat = hostabi.Wire{
	Name:  "Chat Completions",
	Calls: []string{"POST /chat/completions"},
	Free:  []string{"GET /models", "GET /models/{model}"},
	Keys:  []hostabi.WireKey{bearer, {Header: "Api-Key"}},
	Model: "model",
	Cap:   hostabi.WireCap{Fields: []string{"max_completion_tokens", "max_tokens"}, Times: []string{"n"}},
	Usage: hostabi.WireUsage{
		In:            []string{"usage", "choices.usage"},
		Input:         []string{"prompt_tokens"},
		Output:        []string{"completion_tokens"},
		CacheRead:     []string{"prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens", "cached_tokens"},
		CacheWrite:    []string{"prompt_tokens_details.cache_write_tokens"},
		InputHasCache: true,
		Total:         "total_tokens",
	},
	Content: []string{
		"choices.delta.content", "choices.delta.reasoning_content", "choices.delta.reasoning",
		"choices.delta.tool_calls.function.arguments",
		"choices.message.content", "choices.message.reasoning_content", "choices.message.reasoning",
		"choices.message.tool_calls.function.arguments",
	},
	Final: []hostabi.WireEvent{{Field: "choices.finish_reason"}},
	Last:  []hostabi.WireEvent{{Is: "[DONE]"}, {Field: "error"}},
}

// Responses is OpenAI's Responses API. Its base URL ends in the version.
var Responses = hostabi.Wire{
	Name:      "Responses",
	Calls:     []string{"POST /responses"},
	Free:      []string{"POST /responses/input_tokens", "GET /models", "GET /models/{model}"},
	Keys:      Chat.Keys,
	Model:     "model",
	Unbounded: []string{"previous_response_id", "conversation", "prompt", "background"},
	Cap:       hostabi.WireCap{Fields: []string{"max_output_tokens"}, Least: 16},
	Usage: hostabi.WireUsage{
		In:            []string{"usage", "response.usage"},
		Input:         []string{"input_tokens"},
		Output:        []string{"output_tokens"},
		CacheRead:     []string{"input_tokens_details.cached_tokens"},
		CacheWrite:    []string{"input_tokens_details.cache_write_tokens"},
		InputHasCache: true,
		Total:         "total_tokens",
	},
	Content: []string{"delta", "output.content.text", "output.summary.text", "output.arguments", "output.input"},
	Final:   []hostabi.WireEvent{{Field: "type", Is: "response.completed"}, {Field: "type", Is: "response.incomplete"}},
	Last: []hostabi.WireEvent{
		{Field: "type", Is: "response.completed"}, {Field: "type", Is: "response.incomplete"}, {Field: "type", Is: "response.failed"},
	},
}

// Gemini is Google's generateContent. Its base URL has no version, and it takes
// each field under two spellings.
var Gemini = hostabi.Wire{
	Name: "generateContent",
	Calls: []string{
		"POST /v1beta/models/{model}:generateContent", "POST /v1beta/models/{model}:streamGenerateContent",
		"POST /v1/models/{model}:generateContent", "POST /v1/models/{model}:streamGenerateContent",
	},
	Free: []string{
		"POST /v1beta/models/{model}:countTokens", "GET /v1beta/models", "GET /v1beta/models/{model}",
		"POST /v1/models/{model}:countTokens", "GET /v1/models", "GET /v1/models/{model}",
	},
	Keys:      []hostabi.WireKey{{Header: "X-Goog-Api-Key"}, bearer},
	Unbounded: []string{"cachedContent", "cached_content"},
	Cap: hostabi.WireCap{
		Fields: generationConfig("maxOutputTokens", "max_output_tokens"),
		Times:  generationConfig("candidateCount", "candidate_count"),
	},
	Usage: hostabi.WireUsage{
		In:            []string{"usageMetadata"},
		Input:         []string{"promptTokenCount", "toolUsePromptTokenCount"},
		Output:        []string{"candidatesTokenCount", "thoughtsTokenCount"},
		CacheRead:     []string{"cachedContentTokenCount"},
		InputHasCache: true,
		Total:         "totalTokenCount",
	},
	Content: []string{"candidates.content.parts.text", "candidates.content.parts.functionCall"},
	Final:   []hostabi.WireEvent{{Field: "candidates.finishReason"}, {Field: "promptFeedback.blockReason"}},
}

func generationConfig(camel, snake string) []string {
	return []string{"generationConfig." + camel, "generationConfig." + snake, "generation_config." + camel, "generation_config." + snake}
}
