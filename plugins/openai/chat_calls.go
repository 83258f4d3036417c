package openai

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/endpoint"
)

// itemSize is what one more call or block counts towards a reply's size, however
// little is in it.
const itemSize = 1024

// chatCalls puts tool calls together from their fragments. By the rules a
// fragment's index says which call it belongs to, but servers leave out or
// repeat both indexes and ids, so neither is trusted alone.
type chatCalls struct {
	offered []hostabi.Tool
	// whole says that each fragment is a call: the message was not streamed.
	whole bool
	list  []*chatCall
}

type chatCall struct {
	index, id, name string
	arguments       strings.Builder
	// extra holds the fields that a server wants back, such as a thought signature.
	extra sdk.Object
}

type fragment struct{ index, id, name, arguments string }

// add returns how much it has added.
func (cs *chatCalls) add(delta gjson.Result) (size int) {
	var f fragment
	extra := sdk.Object{}
	for key, v := range delta.ForEach {
		switch {
		case v.Type == gjson.Null, key.Str == "type":
		case key.Str == "index":
			f.index = v.Raw
		case key.Str == "id":
			f.id = v.String()
		case key.Str == "function":
			f.name, f.arguments = v.Get("name").Str, argumentsText(v.Get("arguments"))
		default:
			extra[key.Str] = sdk.Raw(v.Raw)
			size += len(key.Str) + len(v.Raw)
		}
	}
	if size += len(f.id) + len(f.name) + len(f.arguments); size == 0 {
		return 0
	}

	c := cs.find(f)
	if c != nil && (cs.whole || cs.opensAnother(c, f)) {
		c = nil
	}
	if c != nil && strings.HasPrefix(f.arguments, "{") && c.complete() {
		if c.supersededBy(f) {
			c.arguments.Reset()
		} else {
			f.name, c = cmp.Or(f.name, c.name), nil
		}
	}
	if c == nil {
		c = &chatCall{index: f.index, extra: sdk.Object{}}
		cs.list = append(cs.list, c)
		size += itemSize
	}

	c.id = cmp.Or(c.id, f.id)
	if f.name != c.name {
		c.name += f.name
	}
	c.arguments.WriteString(f.arguments)
	maps.Copy(c.extra, extra)
	return size
}

// find returns the latest call that f could belong to, preferring one with its id.
func (cs *chatCalls) find(f fragment) (latest *chatCall) {
	for _, c := range slices.Backward(cs.list) {
		if f.index != "" && f.index != c.index {
			continue
		}
		if f.id == "" || f.id == c.id {
			return c
		}
		latest = cmp.Or(latest, c)
	}
	return latest
}

// opensAnother reports whether f's id and name show that it is no part of c.
func (cs *chatCalls) opensAnother(c *chatCall, f fragment) bool {
	if f.id != "" && c.id != "" && f.id != c.id {
		// Some servers draw a new id for each piece of the arguments.
		return f.name != "" || c.complete() && f.arguments == ""
	}
	if f.name == "" || c.name == "" || f.name == c.name {
		return false
	}
	// A name may itself come in pieces.
	return c.arguments.Len() > 0 || slices.ContainsFunc(cs.offered, func(t hostabi.Tool) bool { return t.Name == c.name })
}

func (c *chatCall) complete() bool {
	arguments := strings.TrimSpace(c.arguments.String())
	return strings.HasSuffix(arguments, "}") && gjson.Valid(arguments)
}

// supersededBy reports whether f repeats c's complete arguments, or replaces a
// placeholder, rather than beginning those of another call.
func (c *chatCall) supersededBy(f fragment) bool {
	if c.arguments.String() == f.arguments {
		return f.name == "" || f.id != ""
	}
	return c.arguments.String() == "{}" && f.name == ""
}

func (cs *chatCalls) encode(mended []endpoint.ToolCall) []sdk.Object {
	out := make([]sdk.Object, len(mended))
	for i, c := range mended {
		out[i] = sdk.Object{"id": c.ID, "type": "function", "function": sdk.Object{"name": c.Name, "arguments": c.Arguments}}
		maps.Copy(out[i], cs.list[i].extra)
	}
	return out
}
