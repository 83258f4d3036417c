// Package goapi holds every importable package to what each release has exported.
//
// A release keeps its API as Go declarations without bodies, in one txtar archive. Unlike the
// compiler's export data, those stay readable by later toolchains.
//
// To lose == counts as a break, so a struct that has it takes a new list or map by pointer.
package goapi

import (
	"fmt"
	"go/types"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"

	"github.com/agentrt/agentrt/internal/promise"
)

const (
	module = "github.com/agentrt/agentrt"
	root   = "../../.."
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPromisedGoAPIStillCompiles(t *testing.T) {
	now := current(t)
	written := faithful(t, now)
	for _, release := range promise.Releases(t) {
		kept, err := release.Fixture("go-api.txt", written)
		check(t, err)
		for _, change := range breaks(archived(t, kept), now) {
			t.Errorf("a program that was written for %s may no longer compile: %s", release.Name(), change)
		}
	}
}

// faithful returns the declarations of an API, once they have proved to be the same API. So it
// fails for a signature with an unexported or internal type, which no outsider could declare.
func faithful(t *testing.T, a api) []byte {
	t.Helper()
	archive, err := declarations(a)
	check(t, err)
	again := archived(t, archive)
	if lost := slices.Concat(breaks(a, again), breaks(again, a)); len(lost) > 0 {
		t.Fatalf("the declarations differ from the packages:\n%s", strings.Join(lost, "\n"))
	}
	return archive
}

// archived reverses [declarations].
func archived(t *testing.T, archive []byte) api {
	t.Helper()
	files, err := txtar.FS(txtar.Parse(archive))
	check(t, err)
	return declared(t, files)
}

// breaks lists the incompatible changes, each with the first system on which it is one.
func breaks(was, is api) (all []string) {
	seen := map[string]bool{}
	for _, system := range systems {
		report := apidiff.ModuleChanges(&apidiff.Module{Path: module, Packages: was[system]}, &apidiff.Module{Path: module, Packages: is[system]})
		for _, change := range append(report.Changes, constraintChanges(was[system], is[system])...) {
			if !change.Compatible && !seen[change.Message] {
				seen[change.Message], all = true, append(all, change.Message+" (on "+system+")")
			}
		}
	}
	slices.Sort(all)
	return all
}

// constraintChanges finds what apidiff passes over: a function whose type parameters have changed.
func constraintChanges(was, is []*types.Package) (changes []apidiff.Change) {
	now := constraints(is)
	for name, then := range constraints(was) {
		if today, present := now[name]; present && today != then {
			changes = append(changes, apidiff.Change{Message: fmt.Sprintf("%s: changed from [%s] to [%s]", name, then, today)})
		}
	}
	return changes
}

// constraints has those of each exported function's type parameters, by its full name.
func constraints(packages []*types.Package) map[string]string {
	all := map[string]string{}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if f, ok := pkg.Scope().Lookup(name).(*types.Func); ok && f.Exported() {
				var list []string
				for parameter := range f.Signature().TypeParams().TypeParams() {
					list = append(list, parameter.Constraint().String())
				}
				all[f.FullName()] = strings.Join(list, ", ")
			}
		}
	}
	return all
}

func TestBreaksAreFoundAndAdditionsAreNot(t *testing.T) {
	const source = `package p
import "context"
const Limit = 8
type Options struct{ Port int }
type Host struct{ names []string }
func (h *Host) Load(ctx context.Context, o Options) error { return nil }
type Session interface{ Handle(string) }
func All[T any](list ...T) []T { return list }
`
	tree := func(name, text string) fs.FS { return fstest.MapFS{name: {Data: []byte(text)}} }
	was := archived(t, faithful(t, declared(t, tree("p/p.go", source))))
	for _, c := range []struct{ file, old, new, want string }{
		{"p/p.go", "Port int", "Port int; Token string", ""},
		{"p/p.go", "names []string", "Name string; cut func()", ""},
		{"p/p.go", "const", "func (Options) Check() {}; const", ""},
		{"p/p.go", "8", "9", "Limit: value changed"},
		{"p/p.go", "Port", "Address", "Options.Port: removed"},
		{"p/p.go", "Port int", "Port int; Orgs []string", "comparable"},
		{"p/p.go", "o Options", "o ...Options", "Load: changed"},
		{"p/p.go", "Handle(string)", "Handle(string); Close()", "Session.Close: added"},
		{"p/p.go", "T any", "T comparable", "All: changed"},
		{"p/p.go", "package p", "//go:build !wasip1\n\npackage p", "removed (on wasip1)"},
		{"p/p_linux.go", "", "", "removed (on darwin)"},
		{"internal/p/p.go", "", "", "/p: removed"},
	} {
		got := strings.Join(breaks(was, declared(t, tree(c.file, strings.Replace(source, c.old, c.new, 1)))), "\n")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("in %s with %q for %q: got %q, want %q", c.file, c.new, c.old, got, c.want)
		}
	}
}
