package config

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

func positiveDuration(v *tomlfile.Value, def time.Duration) time.Duration {
	d := v.Duration(def)
	if d == 0 {
		v.Fail(v.Name()+" cannot be zero", `use a longer time, such as "30s", or remove the key for the default`)
	}
	return d
}

func oneOf[T ~string](v *tomlfile.Value, def T, choices ...T) T {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return T(v.OneOf(string(def), names...))
}

// exclusive reports two keys of which a table may have only one, at the later.
func exclusive(a, b *tomlfile.Value, hint string) (both bool) {
	if !a.IsSet() || !b.IsSet() {
		return false
	}
	if a.Place().Line > b.Place().Line {
		a, b = b, a
	}
	b.Fail(b.Name()+" cannot be set together with "+a.Key(), hint)
	return true
}

// each reads the items of a list. The result is never nil.
func each[T any](list *tomlfile.Value, read func(*tomlfile.Value) T) []T {
	values := []T{}
	for _, item := range list.Items() {
		if value := read(item); item.OK() {
			values = append(values, value)
		}
	}
	return values
}

var headerName = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")

// readPairs reads a table of strings, and returns nil for an empty one.
func readPairs(t *tomlfile.Value, validKey *regexp.Regexp, noun string, read func(*tomlfile.Value) string) map[string]string {
	entries := t.Entries()
	if len(entries) == 0 {
		return nil
	}
	pairs := make(map[string]string, len(entries))
	for _, v := range entries {
		if !validKey.MatchString(v.Key()) {
			v.Fail(fmt.Sprintf("%q is not a valid %s name", v.Key(), noun), "remove its spaces and punctuation")
		}
		pairs[v.Key()] = read(v)
	}
	return pairs
}

func readText(v *tomlfile.Value) string { return v.Exact("") }

func readHeaderValue(v *tomlfile.Value) string {
	if strings.ContainsFunc(v.Text(""), unicode.IsControl) {
		v.Fail(v.Name()+" has a line break or another control character", "write the value on one line")
	}
	return v.Exact("")
}
