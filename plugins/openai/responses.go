package openai

import (
	"strconv"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/endpoint"
)

// responsesFormat has the server store nothing, so the host's copy of the
// conversation is the only one, and reasoning travels in it encrypted.
func responsesFormat(open hostabi.Open) endpoint.Format {
	const path = "/responses"
	head := responsesHead(open)
	return endpoint.Format{
		Token:       "openai-responses",
		Path:        path,
		BaseURLHint: baseURLHint(open.BaseURL, path),
		Body: func(maxOutput int) ([]byte, []byte) {
			if maxOutput == 0 {
				return head, []byte("]}")
			}
			return head, []byte(`],"max_output_tokens":` + strconv.Itoa(maxOutput) + "}")
		},
		Prompt: func(text string) []byte {
			return sdk.JSON(sdk.Object{"type": "message", "role": "user", "content": text})
		},
		Result: func(toolCall, text string, isError bool) []byte {
			return sdk.JSON(sdk.Object{"type": "function_call_output", "call_id": toolCall, "output": resultText(text, isError)})
		},
		Bridge: func(text string) []byte {
			return sdk.JSON(sdk.Object{"type": "message", "role": "assistant", "content": text})
		},
		NewReader: func() endpoint.Reader { return &responsesReader{} },
	}
}

func responsesHead(open hostabi.Open) []byte {
	fields := sdk.Object{
		"model": open.Model, "stream": true, "store": false, "include": []string{"reasoning.encrypted_content"},
	}
	if len(open.Body) > 0 {
		fields["instructions"] = open.Body
	}
	if open.Effort != "" {
		fields["reasoning"] = sdk.Object{"effort": open.Effort}
	}
	var tools []sdk.Object
	for _, t := range open.Tools {
		// Strict, the default here, would make every optional argument required.
		tools = append(tools, sdk.Object{
			"type": "function", "name": t.Name, "description": t.Description, "parameters": sdk.Raw(t.Schema), "strict": false,
		})
	}
	if tools != nil {
		fields["tools"] = tools
	}
	return openArray(fields, "input")
}
