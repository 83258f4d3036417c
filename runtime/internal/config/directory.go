package config

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A directory holds things by name, without regard to case.
type directory[T any] struct {
	noun  string
	names []string
	items []T
	index map[string]int
}

func (d *directory[T]) add(name string, item T) {
	if d.index == nil {
		d.index = map[string]int{}
	}
	d.index[strings.ToLower(name)] = len(d.items)
	d.names, d.items = append(d.names, name), append(d.items, item)
}

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// define adds what the table t describes, under t's key. One with a bad name is
// added too, so that references to it are not reported as well.
func (d *directory[T]) define(t *tomlfile.Value, item T) {
	name := t.Key()
	if i, taken := d.index[strings.ToLower(name)]; taken {
		t.Fail(fmt.Sprintf("the %s names %q and %q differ only in letter case", d.noun, d.names[i], name), "rename one of them")
	}
	if !validName.MatchString(name) {
		t.Fail(fmt.Sprintf("%q is not a valid %s name", name, d.noun), "use 1 to 64 of the letters a to z, digits, - and _")
	}
	d.add(name, item)
}

func (d *directory[T]) get(name string) (item T, ok bool) {
	i, ok := d.index[strings.ToLower(name)]
	if ok {
		item = d.items[i]
	}
	return item, ok
}

func (d *directory[T]) has(name string) bool {
	_, ok := d.get(name)
	return ok
}

// resolve is get for a name that v gave, and reports one that the file does not
// define. The hint ifEmpty is for when there is nothing to choose from.
func (d *directory[T]) resolve(v *tomlfile.Value, name, ifEmpty string) (item T, ok bool) {
	if item, ok = d.get(name); ok || !v.OK() {
		return item, ok
	}
	hint := ifEmpty
	if len(d.names) > 0 {
		hint = v.Suggest(name, d.names)
	}
	v.Missing(fmt.Sprintf("unknown %s %q", d.noun, name), hint)
	return item, false
}

const maxDefined = 100_000

// refuseCrowds counts what a file defines, before any of it is read.
func refuseCrowds(doc *tomlfile.File) error {
	for _, kind := range [][2]string{{"roles", "roles"}, {"providers", "providers"}, {"mcp", "MCP servers"}, {"plugins", "plugins"}} {
		if t := doc.Root().Peek(kind[0]); t.IsTable() && len(t.Entries()) > maxDefined {
			t.TooLarge(fmt.Sprintf("the file has %d %s, and the limit is %d", len(t.Entries()), kind[1], maxDefined), "make several orgs of it")
			return doc.Err()
		}
	}
	return nil
}

// readAll defines each table under t, such as each [providers.NAME]. Where
// there is none it has read ask an absent one for its keys, so that a stray key
// can still be told where it belongs.
func (d *directory[T]) readAll(t *tomlfile.Value, read func(*tomlfile.Value) T) {
	entries := t.Entries()
	if len(entries) == 0 {
		read(t.Peek("NAME"))
	}
	for _, entry := range entries {
		if !entry.IsTable() {
			entry.Fail(fmt.Sprintf("%s must be a table, one for each %s", entry.Name(), d.noun),
				fmt.Sprintf("start each %s with a header of its own, [%s.NAME], and put its keys below that", d.noun, t.Key()))
			continue
		}
		d.define(entry, read(entry))
	}
}

// ValidName reports whether a table such as [plugins.NAME] may be called that.
func ValidName(name string) bool { return validName.MatchString(name) }
