package monomind

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// An object is a JSON object that knows which of its keys were asked for. One that is
// absent or null reads as empty. A value of the wrong type is a fault, since guessing
// at a policy could grant too much; no fault quotes the value, which may be a key.
type object struct {
	file, path string
	values     map[string]any
	// asked has each key that was, with its object if it was read as one.
	asked  map[string]*object
	faults *tomlfile.Tally
}

func (o *object) has(key string) bool { return o.values[key] != nil }

func (o *object) any(key string) any {
	if _, again := o.asked[key]; !again {
		o.asked[key] = nil
	}
	return o.values[key]
}

func (o *object) fail(key, want string) {
	o.faults.Add(config.Problem{
		Place: config.Place{File: o.file}, Cause: o.path + key + " must be " + want, Hint: "mend it, and import the file again",
	})
}

func as[T any](o *object, key string, value any, want string) T {
	typed, ok := value.(T)
	if !ok && value != nil {
		o.fail(key, want)
	}
	return typed
}

func (o *object) text(key string) string {
	return strings.TrimSpace(as[string](o, key, o.any(key), "a string"))
}

// number is 0 for one that is absent. So is a limit that the older form leaves unset.
func (o *object) number(key string) float64 {
	n := as[float64](o, key, o.any(key), "a number")
	if n < 0 {
		o.fail(key, "0 or more")
	}
	return n
}

func (o *object) count(key string) int64 {
	const most = 1e15
	return int64(math.Ceil(min(o.number(key), most)))
}

// texts takes a lone string for a list of one.
func (o *object) texts(key string) []string {
	if one, ok := o.any(key).(string); ok {
		return []string{strings.TrimSpace(one)}
	}
	list := []string{}
	for i, item := range as[[]any](o, key, o.any(key), "a list of strings") {
		list = append(list, strings.TrimSpace(as[string](o, fmt.Sprintf("%s[%d]", key, i), item, "a string")))
	}
	return list
}

func (o *object) child(name string, value any) *object {
	values := as[map[string]any](o, name, value, "an object")
	return &object{file: o.file, path: o.path + name + ".", values: values, asked: map[string]*object{}, faults: o.faults}
}

func (o *object) object(key string) *object {
	if o.asked[key] == nil {
		o.asked[key] = o.child(key, o.values[key])
	}
	return o.asked[key]
}

func (o *object) objects(key string) (list []*object) {
	for i, item := range as[[]any](o, key, o.any(key), "a list") {
		list = append(list, o.child(fmt.Sprintf("%s[%d]", key, i), item))
	}
	return list
}

// unread returns the dotted keys that have a value and were never asked for.
func (o *object) unread() (keys []string) {
	for _, key := range slices.Sorted(maps.Keys(o.values)) {
		if inner, asked := o.asked[key]; !asked && o.has(key) {
			keys = append(keys, key)
		} else if inner != nil {
			for _, below := range inner.unread() {
				keys = append(keys, key+"."+below)
			}
		}
	}
	return keys
}
