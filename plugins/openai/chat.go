package openai

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/endpoint"
)

// The request fields on which servers disagree.
const (
	oldCapField   = "max_tokens"
	newCapField   = "max_completion_tokens"
	streamOptions = "stream_options"
)

// A dialect is which of those fields a server takes.
type dialect struct {
	capField      string
	streamOptions bool
	// capSwapped keeps a server that refuses both names from being asked for ever.
	capSwapped bool
}

func chatFormat(open hostabi.Open) endpoint.Format {
	const path = "/chat/completions"
	head, d := chatHead(open), newDialect(open)
	return endpoint.Format{
		Token:       d.token(),
		Path:        path,
		BaseURLHint: baseURLHint(open.BaseURL, path),
		Body:        func(maxOutput int) ([]byte, []byte) { return head, d.tail(maxOutput) },
		Prompt:      userMessage,
		Result: func(toolCall, text string, isError bool) []byte {
			return sdk.JSON(sdk.Object{"role": "tool", "tool_call_id": toolCall, "content": resultText(text, isError)})
		},
		Bridge: func(text string) []byte { return sdk.JSON(sdk.Object{"role": "assistant", "content": text}) },
		NewReader: func() endpoint.Reader {
			return &chatReader{calls: chatCalls{offered: open.Tools}, reasoning: map[string][]byte{}}
		},
		Adapt: d.adapt,
	}
}

func chatHead(open hostabi.Open) []byte {
	fields := sdk.Object{"model": open.Model, "stream": true}
	if open.Effort != "" {
		fields["reasoning_effort"] = open.Effort
	}
	var tools []sdk.Object
	for _, t := range open.Tools {
		tools = append(tools, sdk.Object{"type": "function", "function": sdk.Object{
			"name": t.Name, "description": t.Description, "parameters": sdk.Raw(t.Schema),
		}})
	}
	if tools != nil {
		fields["tools"] = tools
	}
	head := openArray(fields, "messages")
	if len(open.Body) == 0 {
		return head
	}
	return append(append(head, sdk.JSON(sdk.Object{"role": "system", "content": open.Body})...), ',')
}

// newDialect starts from what the resume token has learnt. Failing that, only
// OpenAI gets the cap's new name: a server that does not know it tends to
// ignore it, whereas one that has dropped the old name says so.
func newDialect(open hostabi.Open) *dialect {
	learnt := strings.Fields(open.Resume)
	if len(learnt) > 1 {
		return &dialect{capField: learnt[1], streamOptions: slices.Contains(learnt, streamOptions)}
	}
	if open.BaseURL == vendorURL {
		return &dialect{capField: newCapField, streamOptions: true}
	}
	return &dialect{capField: oldCapField, streamOptions: true}
}

func (d *dialect) token() string {
	token := "openai-chat " + d.capField
	if d.streamOptions {
		token += " " + streamOptions
	}
	return token
}

func (d *dialect) tail(maxOutput int) []byte {
	tail := "]"
	if d.streamOptions {
		tail += `,"stream_options":{"include_usage":true}`
	}
	if maxOutput > 0 {
		tail += `,"` + d.capField + `":` + strconv.Itoa(maxOutput)
	}
	return []byte(tail + "}")
}

func (d *dialect) adapt(refusal string) string {
	refusal = strings.ToLower(refusal)
	unwanted := slices.ContainsFunc([]string{
		"unsupported", "not supported", "unknown", "unrecognized", "unexpected", "not permitted", "not allowed",
		"extra_forbidden", "additional properties", "instead",
	}, func(phrase string) bool { return strings.Contains(refusal, phrase) })

	switch {
	case !unwanted:
		return ""
	case d.streamOptions && strings.Contains(refusal, streamOptions):
		d.streamOptions = false
	case d.capSwapped || !strings.Contains(refusal, d.capField):
		return ""
	case d.capField == oldCapField:
		d.capField, d.capSwapped = newCapField, true
	default:
		d.capField, d.capSwapped = oldCapField, true
	}
	return d.token()
}
