package tomlfile

import (
	"fmt"
	"slices"
)

type table struct {
	origin  origin
	entries []*Value
	byKey   map[string]*Value
	// asked are the keys that the caller knows here. open is set when it takes
	// any key.
	asked []string
	open  bool
}

// origin is how a table came to be, which decides how it may be extended.
type origin int

const (
	byMention origin = iota // as the start of a longer header
	byHeader
	byDottedKey
	byBraces
)

// define adds a key to v, which is a table without it.
func (v *Value) define(key string, line int) *Value {
	v.file.values++
	entry := &Value{file: v.file, parent: v, key: key, line: line}
	t := v.data.(*table)
	if t.byKey == nil {
		t.byKey = map[string]*Value{}
	}
	t.byKey[key] = entry
	t.entries = append(t.entries, entry)
	return entry
}

func (v *Value) table() (*table, bool) {
	if l, ok := v.data.(*list); ok && l.headers {
		v.Fail(v.Name()+" must be a table, not a list", "write its header with single brackets")
	}
	return as[*table](v, "a table", "{ … }")
}

// IsTable reports whether the value is a table.
func (v *Value) IsTable() bool {
	_, ok := v.data.(*table)
	return ok
}

// Get asks a table for a key, which makes the key a known one there.
func (v *Value) Get(key string) *Value {
	if v.file.homes[key] == nil {
		v.file.homes[key] = v
	}
	t, ok := v.table()
	if ok && !slices.Contains(t.asked, key) {
		t.asked = append(t.asked, key)
	}
	return v.Peek(key)
}

// Peek is Get, but does not make the key known.
func (v *Value) Peek(key string) *Value {
	t, ok := v.table()
	if ok && t.byKey[key] != nil {
		return t.byKey[key]
	}
	// What is missing from something that is no table is not a second mistake.
	return &Value{file: v.file, parent: v, key: key, line: v.line, absent: true, failed: !ok && v.failed}
}

// Entries returns the values of a table whose keys the user chooses, in the
// file's order.
func (v *Value) Entries() []*Value {
	t, ok := v.table()
	if !ok {
		return nil
	}
	t.open = true
	return t.entries
}

// header is how a message names the table v.
func (v *Value) header() string {
	if v.isItem() {
		return "[[" + v.Name() + "]]"
	}
	return "[" + v.Name() + "]"
}

func (v *Value) in() string {
	if v.parent == nil {
		return ""
	}
	return " in " + v.header()
}

// reportUnknownKeys finds the keys that were not asked for, in the tables that were.
func (v *Value) reportUnknownKeys() {
	switch data := v.data.(type) {
	case *list:
		for _, item := range data.items {
			item.reportUnknownKeys()
		}
	case *table:
		if !data.open && len(data.asked) == 0 {
			return
		}
		for _, entry := range data.entries {
			switch {
			case data.open || slices.Contains(data.asked, entry.key):
				entry.reportUnknownKeys()
			case !entry.refused:
				v.file.report(entry.line, fmt.Sprintf("unknown key %q%s", entry.key, v.in()), entry.placementHint(data.asked))
			}
		}
	}
}

// placementHint says where an unknown key belongs, or else what it may stand for.
func (v *Value) placementHint(known []string) string {
	home := v.file.homes[v.key]
	switch {
	case home == nil:
		return v.Suggest(v.key, known)
	case home.parent != nil:
		return "it belongs under " + home.header()
	case v.IsTable():
		return fmt.Sprintf("it is a top-level table: write [%s]", v.key)
	}
	return "it is a top-level key: move it above the first [table] header"
}
