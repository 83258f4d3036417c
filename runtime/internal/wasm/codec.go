package wasm

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
)

var eventTypes = typesByName[hostabi.Event](hostabi.Event.EventType,
	hostabi.Open{}, hostabi.Prompt{}, hostabi.Steer{}, hostabi.Interrupt{}, hostabi.Close{},
	hostabi.Line{}, hostabi.Exit{}, hostabi.Response{}, hostabi.StreamEvent{}, hostabi.ResponseEnd{}, hostabi.Timer{},
	hostabi.Granted{}, hostabi.ToolResult{}, hostabi.Verdict{}, hostabi.Refused{},
)

var actionTypes = typesByName[hostabi.Action](hostabi.Action.ActionType,
	hostabi.Spawn{}, hostabi.WriteStdin{}, hostabi.CloseStdin{}, hostabi.Kill{}, hostabi.WriteFile{},
	hostabi.Request{}, hostabi.Cancel{}, hostabi.Append{}, hostabi.SetTimer{},
	hostabi.Ready{}, hostabi.Delivered{}, hostabi.Dropped{}, hostabi.TurnStarted{}, hostabi.TurnEnded{},
	hostabi.Text{}, hostabi.ToolStarted{}, hostabi.ToolEnded{}, hostabi.Called{}, hostabi.Usage{},
	hostabi.ContextFill{}, hostabi.ResumeToken{}, hostabi.Log{}, hostabi.Fail{},
	hostabi.AskCall{}, hostabi.AskTool{}, hostabi.AskPermission{}, hostabi.Withdraw{},
)

func typesByName[T any](name func(T) string, values ...T) map[string]reflect.Type {
	types := make(map[string]reflect.Type, len(values))
	for _, v := range values {
		types[name(v)] = reflect.TypeOf(v)
	}
	return types
}

// EncodeEvent returns the parts of an event's frame. The body is the event's own.
// The event may be of any struct type, also one that hostabi does not define.
func EncodeEvent(event hostabi.Event) (header, body []byte, err error) {
	return encode(event.EventType(), event)
}

// EncodeAction is [EncodeEvent] for an action.
func EncodeAction(action hostabi.Action) (header, body []byte, err error) {
	return encode(action.ActionType(), action)
}

// DecodeEvent reverses [EncodeEvent]. The event keeps body. Unknown fields are
// ignored, but an unknown type is an error.
func DecodeEvent(header, body []byte) (hostabi.Event, error) {
	name, err := typeOf(header)
	if err != nil {
		return nil, err
	}
	if eventTypes[name] == nil {
		return nil, fmt.Errorf("no event has the type %q", name)
	}
	return decode[hostabi.Event](name, eventTypes[name], header, body)
}

// DecodeAction reverses [EncodeAction]. The action keeps body, and nothing of
// header. Unknown fields are ignored, and an unknown type gives a
// [hostabi.UnknownAction].
func DecodeAction(header, body []byte) (hostabi.Action, error) {
	name, err := typeOf(header)
	if err != nil {
		return nil, err
	}
	if actionTypes[name] != nil {
		return decode[hostabi.Action](name, actionTypes[name], header, body)
	}
	unknown := hostabi.UnknownAction{Type: name}
	// A later ABI may give "id" another type, and is still owed a refusal.
	if id := gjson.GetBytes(header, "id"); id.Type == gjson.Number {
		unknown.ID = int(id.Int())
	}
	return unknown, nil
}

func encode(name string, v any) (header, body []byte, err error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // a tool's schema reaches the model as it was written
	// Each Encode ends with a line break, and the two objects are joined into one.
	if err := encoder.Encode(struct {
		Type string `json:"type"`
	}{name}); err != nil {
		return nil, nil, err
	}
	joint := out.Len() - len("}\n")
	out.Truncate(joint)
	if err := encoder.Encode(v); err != nil {
		return nil, nil, fmt.Errorf("encoding %s: %w", name, err)
	}
	header = out.Bytes()[:out.Len()-len("\n")]
	if string(header[joint:]) == "{}" {
		header = append(header[:joint], '}')
	} else {
		header[joint] = ','
	}
	if field := reflect.Indirect(reflect.ValueOf(v)).FieldByName("Body"); field.IsValid() {
		body = field.Bytes()
	}
	return header, body, nil
}

func typeOf(header []byte) (string, error) {
	// Unlike gjson's check, this one bounds the depth.
	if !json.Valid(header) {
		return "", fmt.Errorf("the header is not JSON: %.60q", header)
	}
	name := gjson.GetBytes(header, "type").Str
	if name == "" {
		return "", fmt.Errorf(`the header has no "type": %.60q`, header)
	}
	return name, nil
}

func decode[T any](name string, t reflect.Type, header, body []byte) (decoded T, err error) {
	v := reflect.New(t)
	if err := json.Unmarshal(header, v.Interface()); err != nil {
		return decoded, fmt.Errorf("%s: %s", name, explainJSON(err))
	}
	if len(body) > 0 {
		if field := v.Elem().FieldByName("Body"); field.IsValid() {
			field.SetBytes(body)
		}
	}
	return v.Elem().Interface().(T), nil
}

// explainJSON words a decoding error for an author who may not write Go.
func explainJSON(err error) string {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return "it is not JSON: " + err.Error()
	}
	if wrong.Field == "" {
		return "it is not a JSON object"
	}
	want := wrong.Type.Kind().String()
	switch {
	case strings.HasPrefix(want, "int"):
		want = "whole number"
	case want == "slice":
		want = "array"
	case want == "map", want == "struct":
		want = "object"
	}
	return fmt.Sprintf("the field %q has the wrong type (%s, not %s)", wrong.Field, wrong.Value, want)
}
