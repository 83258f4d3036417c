package monomind

import (
	"encoding/json"
	"errors"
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
	faults *config.Problems
}

const (
	maxRoles = 10_000
	// maxTokens is a limit because a few bytes of JSON take far more once they are decoded.
	maxTokens = 1_000_000
)

// tooManyTokens leaves any mistake in the text for the decoding to find.
func tooManyTokens(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(text))
	for range maxTokens + 1 {
		if _, err := decoder.Token(); err != nil {
			return false
		}
	}
	return true
}

func read(file string) (*object, error) {
	text, err := tomlfile.ReadTextOrPipe(file)
	if err != nil {
		return nil, err
	}
	if tooManyTokens(text) {
		return nil, config.Problems{{
			Place: config.Place{File: file}, Cause: fmt.Sprintf("it has more than %d keys, values and brackets", maxTokens), Hint: "check that it is the file you meant",
		}}
	}
	top := &object{file: file, asked: map[string]*object{}, faults: &config.Problems{}}
	err = json.Unmarshal([]byte(text), &top.values)
	problem := config.Problem{Place: config.Place{File: file}, Hint: "name a monomind org file, such as .monomind/orgs/NAME.json"}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		problem.Line = 1 + strings.Count(text[:max(syntax.Offset-1, 0)], "\n")
		problem.Cause, problem.Hint = "this is not JSON: "+syntax.Error(), "mend it, or "+problem.Hint
	} else if roles, _ := top.values["roles"].([]any); err != nil || len(roles) == 0 {
		problem.Cause = `this is not an org: it must be a JSON object with a list of "roles"`
	} else if len(roles) > maxRoles {
		problem.Cause, problem.Hint = fmt.Sprintf("it has %d roles, and the limit is %d", len(roles), maxRoles), "import it in parts"
	} else {
		return top, nil
	}
	return nil, config.Problems{problem}
}

func (o *object) has(key string) bool { return o.values[key] != nil }

func (o *object) any(key string) any {
	if _, again := o.asked[key]; !again {
		o.asked[key] = nil
	}
	return o.values[key]
}

func (o *object) fail(key, want string) {
	*o.faults = append(*o.faults, config.Problem{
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
