package promise

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// Keep fails the test if a release listed a line under this name that is no longer among
// lines, or if none has such a list. Each line is one thing on which a program may rely, so
// new ones break nothing.
func Keep(t *testing.T, name string, lines []string) {
	t.Helper()
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	listed := false
	for _, release := range Releases(t) {
		kept, err := release.Fixture(name, []byte(strings.Join(lines, "\n")+"\n"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		listed = listed || err == nil
		for line := range strings.Lines(string(kept)) {
			if _, found := slices.BinarySearch(lines, strings.TrimSpace(line)); !found {
				t.Errorf("%s promised in %s what is now gone: %s", release.Name(), name, strings.TrimSpace(line))
			}
		}
	}
	if !listed {
		t.Errorf("no release has %s\n  record it for the next one with: make promises", name)
	}
}

// Stored is [Keep] for the JSON in which a type is stored. A field may come to be left out when it is empty.
func Stored[T any](t *testing.T, name string) {
	t.Helper()
	Keep(t, "stored/"+name+".txt", slices.DeleteFunc(Fields(name, reflect.TypeFor[T]()), func(line string) bool {
		return strings.HasSuffix(line, " always")
	}))
}

// Fields lists for [Keep] the JSON form of a type: each value's path and kind, and apart from
// that whether it is always there, since to become so is no break.
func Fields(path string, t reflect.Type) []string { return fields(path, t, nil) }

func fields(path string, t reflect.Type, outer []reflect.Type) []string {
	switch {
	case slices.Contains(outer, t):
		return []string{path + " nested"}
	case t.Kind() == reflect.Pointer:
		return fields(path, t.Elem(), outer)
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()), t.Kind() == reflect.String:
		return []string{path + " string"}
	case t.Implements(reflect.TypeFor[json.Marshaler]()), t.Kind() == reflect.Interface:
		return []string{path + " any"}
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return fields(path+"[]", t.Elem(), outer)
	case t.Kind() == reflect.Map:
		return fields(path+".*", t.Elem(), outer)
	case t.Kind() == reflect.Struct:
		return append(members(path, t, append(outer, t)), path+" object")
	case t.Kind() == reflect.Bool:
		return []string{path + " boolean"}
	case reflect.Zero(t).CanFloat():
		return []string{path + " number"}
	default:
		return []string{path + " integer"}
	}
}

func members(path string, t reflect.Type, outer []reflect.Type) (lines []string) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			lines = append(lines, fields(path, field.Type, outer)...)
		case field.IsExported() && name != "-":
			member := path + "." + cmp.Or(name, field.Name)
			lines = append(lines, fields(member, field.Type, outer)...)
			if !strings.Contains(options, "omit") {
				lines = append(lines, member+" always")
			}
		}
	}
	return lines
}
