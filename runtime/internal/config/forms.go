package config

import (
	"time"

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
