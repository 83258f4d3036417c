package tomlfile

import (
	"fmt"
	"strconv"
)

// A Value is what a file holds for a key, which may be nothing. It is never nil.
//
// The methods that convert it report a value of the wrong type. Their messages
// never quote a string, which could be a secret.
type Value struct {
	file   *File
	parent *Value
	// key is the list's own for an item of a list.
	key  string
	line int
	// data is a string, int64, float64, bool, time.Time, *list or *table. It is
	// nil for an absent or unreadable value.
	data any
	// spelling is how the file writes a value that is no list or table.
	spelling string
	absent   bool
	failed   bool
	refused  bool
}

// Key is the last part of the value's name.
func (v *Value) Key() string { return v.key }

// Name is the value's dotted path from the top of the file.
func (v *Value) Name() string {
	switch {
	case v.parent == nil:
		return ""
	case v.isItem():
		return v.parent.Name()
	case v.parent.parent == nil:
		return spellKey(v.key)
	}
	return v.parent.Name() + "." + spellKey(v.key)
}

// Place is the line of the key, or of its table if the key is absent.
func (v *Value) Place() Place { return Place{v.file.name, v.line} }

// IsSet reports whether the file has the key, with a good value or a bad one.
func (v *Value) IsSet() bool { return !v.absent }

// OK reports whether the file has the key and no mistake was found in it yet.
func (v *Value) OK() bool { return !v.absent && !v.failed }

// Fail reports a mistake in the value, unless it already has one.
func (v *Value) Fail(cause, hint string) {
	if !v.failed {
		v.failed = true
		v.file.report(v.line, cause, hint)
	}
}

// TooLarge is Fail for a value that has too much in it to be read. The file's syntax is
// then checked no further.
func (v *Value) TooLarge(cause, hint string) {
	v.Fail(cause, hint)
	v.file.unchecked = ""
}

// Refuse reports a key that is there and must not be, whatever it holds, in
// place of calling it unknown.
func (v *Value) Refuse(cause, hint string) {
	v.refused = true
	v.file.report(v.line, cause, hint)
}

// Report is Fail for a value that is well formed but does not fit with the rest
// of the file. It leaves the value OK, since it may not fit in several ways.
func (v *Value) Report(cause, hint string) {
	if !v.failed {
		v.file.report(v.line, cause, hint)
	}
}

// Missing is Report for a mistake that follows from something being absent. It
// stays silent when a syntax error may have hidden that thing.
func (v *Value) Missing(cause, hint string) {
	if !v.file.partial {
		v.Report(cause, hint)
	}
}

// Required reports the value if its table is there without it, and returns it.
func (v *Value) Required() *Value {
	if v.absent && !v.parent.absent {
		v.Missing(fmt.Sprintf("missing key %q%s", v.key, v.parent.in()), fmt.Sprintf("add %s = …", spellKey(v.key)))
	}
	return v
}

// Any returns the value in the form that encoding/json takes, with tables as
// map[string]any and lists as []any. All keys within it count as known.
func (v *Value) Any() any {
	switch data := v.data.(type) {
	case *table:
		m := make(map[string]any, len(data.entries))
		for _, entry := range v.Entries() {
			m[entry.key] = entry.Any()
		}
		return m
	case *list:
		items := make([]any, len(data.items))
		for i, item := range data.items {
			items[i] = item.Any()
		}
		return items
	}
	return v.data
}

// MapStrings copies what [Value.Any] returns, passing each string in it through f.
func MapStrings(value any, f func(string) string) any {
	switch v := value.(type) {
	case string:
		return f(v)
	case map[string]any:
		mapped := make(map[string]any, len(v))
		for key, item := range v {
			mapped[key] = MapStrings(item, f)
		}
		return mapped
	case []any:
		mapped := make([]any, len(v))
		for i, item := range v {
			mapped[i] = MapStrings(item, f)
		}
		return mapped
	}
	return value
}

// as returns the data if it is a T, and otherwise reports what it should be.
func as[T any](v *Value, want, example string) (T, bool) {
	data, ok := v.data.(T)
	if !ok && !v.absent {
		v.mismatch(want, example)
	}
	return data, ok
}

func (v *Value) mismatch(want, example string) {
	if v.isItem() {
		v.Fail(fmt.Sprintf("each item of %s must be %s, not %s", v.Name(), want, v.kind()), "write it as "+example)
		return
	}
	v.Fail(fmt.Sprintf("%s must be %s, not %s", v.Name(), want, v.kind()), fmt.Sprintf("write %s = %s", spellKey(v.key), example))
}

func (v *Value) kind() string {
	switch data := v.data.(type) {
	case string:
		return "a string"
	case int64, float64:
		return "a number"
	case bool:
		return strconv.FormatBool(data)
	case *list:
		return "a list"
	case *table:
		return "a table"
	}
	return "a date or time"
}
