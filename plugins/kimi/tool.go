package kimi

import (
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
)

// arguments has what the model has written so far for each of a turn's calls.
// Kimi shows that as a call's content, and gives it parsed only once approved.
type arguments map[string]string

func (a arguments) note(update gjson.Result) {
	switch id := update.Get("toolCallId").Str; update.Get("status").Str {
	case "completed", "failed":
		delete(a, id)
	default:
		if text := update.Get("content.0.content.text"); text.Exists() {
			a[id] = text.Str
		}
	}
}

func (a arguments) describe(call acp.ToolCall) acp.Tool {
	if !call.Input.Exists() && gjson.Valid(a[call.ID]) {
		call.Input = parse(a[call.ID])
	}
	tool := call.Tool()
	tool.Name, tool.Incomplete = call.First.Get("title").Str, !call.Input.Exists()
	return tool
}

// parse reads an object as Kimi will: of two equal keys the last counts, where
// gjson would take the first.
func parse(text string) gjson.Result {
	fields := sdk.Object{}
	for key, value := range gjson.Parse(text).ForEach {
		fields[key.Str] = sdk.Raw(value.Raw)
	}
	return gjson.ParseBytes(sdk.JSON(fields))
}
