// Package specimen makes the same events and actions on both sides of the ABI.
package specimen

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/agentrt/agentrt/hostabi"
)

// Events has variants of every event.
var Events = variants[hostabi.Event](
	hostabi.Open{}, hostabi.Prompt{}, hostabi.Steer{}, hostabi.Interrupt{}, hostabi.Close{},
	hostabi.Line{}, hostabi.Exit{}, hostabi.Response{}, hostabi.StreamEvent{}, hostabi.ResponseEnd{}, hostabi.Timer{},
	hostabi.Granted{}, hostabi.ToolResult{}, hostabi.Verdict{}, hostabi.Refused{},
)

// Actions has variants of every action.
var Actions = append(variants[hostabi.Action](
	hostabi.Spawn{}, hostabi.WriteStdin{}, hostabi.CloseStdin{}, hostabi.Kill{}, hostabi.WriteFile{},
	hostabi.Request{}, hostabi.Cancel{}, hostabi.Append{}, hostabi.SetTimer{},
	hostabi.Ready{}, hostabi.Delivered{}, hostabi.Dropped{}, hostabi.TurnStarted{}, hostabi.TurnEnded{},
	hostabi.Text{}, hostabi.ToolStarted{}, hostabi.ToolEnded{}, hostabi.Called{}, hostabi.Usage{},
	hostabi.ContextFill{}, hostabi.ResumeToken{}, hostabi.Log{}, hostabi.Fail{},
	hostabi.AskCall{}, hostabi.AskTool{}, hostabi.AskPermission{}, hostabi.Withdraw{},
), hostabi.UnknownAction{Type: "teleport", ID: 7})

// Describe shows every field, and takes empty for the same as nil.
func Describe(v any) string { return fmt.Sprintf("%T%+v", v, v) }

// variants gives each type with every field set, and with each set alone, which
// shows up two flags that have been swapped.
func variants[T any](zeros ...T) (all []T) {
	var f filler
	for _, zero := range zeros {
		t := reflect.TypeOf(zero)
		full := reflect.New(t).Elem()
		f.fill(full)
		all = append(all, full.Interface().(T))
		for i := range t.NumField() {
			single := reflect.New(t).Elem()
			f.fill(single.Field(i))
			all = append(all, single.Interface().(T))
		}
	}
	return all
}

// A filler never gives the same value twice.
type filler int

func (f *filler) fill(v reflect.Value) {
	*f++
	switch {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes(fmt.Appendf(nil, `{"type":"<&>","name":[%d]}`, *f))
	case v.Type() == reflect.TypeFor[[]byte]():
		v.SetBytes(fmt.Appendf(nil, "\x00\xff\"\n%d", *f))
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprintf("%d.*\"\\\r\n\t\x00<é\u2028😀", *f))
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.Kind() == reflect.Int:
		v.SetInt(-int64(*f))
	case v.Kind() == reflect.Int64:
		v.SetInt(1<<60 + int64(*f)) // more than a float64 can hold exactly
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		f.fill(v.Index(0))
		f.fill(v.Index(1))
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range 2 {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			f.fill(key)
			f.fill(value)
			v.SetMapIndex(key, value)
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			f.fill(v.Field(i))
		}
	default:
		panic("specimen cannot fill a " + v.Type().String())
	}
}
