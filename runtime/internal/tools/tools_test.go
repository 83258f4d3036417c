package tools

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

func TestMain(m *testing.M) {
	proc.Init()
	os.Exit(m.Run())
}

type (
	args  = map[string]any
	files = map[string]string
)

var (
	everything = []string{"**"}
	open       = policy.Rules{Read: everything, Write: everything, Shell: policy.Allow}
)

// A role calls tools in a workspace of its own, as the host would.
type role struct {
	*testing.T
	Options
}

func newRole(t *testing.T, rules policy.Rules, content files) role {
	dir := t.TempDir()
	r := role{t, Options{Dir: dir, Policy: policy.New(rules, dir), Env: proc.Environ()}}
	for name, text := range content {
		r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
		r.must(os.WriteFile(r.path(name), []byte(text), 0o644))
	}
	return r
}

func (r role) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r role) path(name string) string { return filepath.Join(r.Dir, name) }

func (r role) holds(name, want string) {
	r.Helper()
	if got, err := os.ReadFile(r.path(name)); err != nil || string(got) != want {
		r.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (r role) tool(name string) Tool {
	r.Helper()
	for _, tool := range Workspace(r.Options) {
		if tool.Name == name {
			return tool
		}
	}
	r.Fatalf("%s is not offered", name)
	return Tool{}
}

func (r role) prepare(tool string, a args) Call {
	r.Helper()
	raw, err := json.Marshal(a)
	r.must(err)
	call, err := r.tool(tool).Prepare(raw)
	r.must(err)
	return call
}

func (r role) call(tool string, a args) Result {
	r.Helper()
	return r.prepare(tool, a).Run(r.Context())
}

func (r role) gets(tool string, a args, want string) {
	r.Helper()
	if got := r.call(tool, a); got != (Result{Text: want}) {
		r.Errorf("%s %.200v: got %+v, want %q", tool, a, got, want)
	}
}

func (r role) fails(tool string, a args, want string) {
	r.Helper()
	if got := r.call(tool, a); !got.IsError || !strings.Contains(got.Text, want) {
		r.Errorf("%s %.200v: got %+v, want an error with %q", tool, a, got, want)
	}
}

func TestARoleIsOfferedOnlyWhatItCanUse(t *testing.T) {
	for want, rules := range map[string]policy.Rules{
		"read_file write_file edit_file search shell": open,
		"read_file search":                            {Read: everything, Shell: policy.Deny},
		"read_file search shell":                      {Read: everything, Shell: policy.Ask},
		"write_file shell":                            {Write: everything, Shell: policy.Deny, ShellAllow: []string{"make"}},
		"":                                            {Shell: policy.Deny},
	} {
		var names []string
		for _, tool := range Workspace(newRole(t, rules, nil).Options) {
			names = append(names, tool.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%+v: got %q, want %q", rules, got, want)
		}
	}
}

func TestTheDefinitionsAreSmall(t *testing.T) {
	var offered []hostabi.Tool
	for _, tool := range Workspace(newRole(t, open, nil).Options) {
		offered = append(offered, tool.Tool)
	}
	encoded, err := json.Marshal(offered)
	if err != nil || len(encoded) >= 1800 {
		t.Errorf("the definitions take %d bytes (%v)", len(encoded), err)
	}
	t.Logf("%d bytes", len(encoded))
}

func TestBadArgumentsAreExplained(t *testing.T) {
	r := newRole(t, open, nil)
	for _, c := range []struct{ tool, args, want string }{
		{"read_file", ``, "not a JSON object"},
		{"read_file", `["a"]`, "not a JSON object"},
		{"read_file", `{"path":"a"`, "not a JSON object"},
		{"read_file", `{"file":"a"}`, `"path" is missing` + "\n" + `  its arguments are {"path": string, "offset": integer (optional)`},
		{"read_file", `{"path":""}`, `"path" is empty`},
		{"read_file", `{"path":7}`, `"path" must be a string`},
		{"read_file", `{"path":"a","limit":"all"}`, `"limit" must be an integer`},
		{"read_file", `{"path":"a","offset":-1}`, "negative"},
		{"write_file", `{"path":"a"}`, `"content" is missing`},
		{"write_file", `{"path":"a","content":null}`, `"content" is missing`},
		{"write_file", `{"path":"a/","content":""}`, "must name a file"},
		{"edit_file", `{"path":"a","old":"x"}`, `"new" is missing`},
		{"edit_file", `{"path":"a","old":"","new":"x"}`, "use write_file"},
		{"edit_file", `{"path":"a","old":"x","new":"x"}`, "the same"},
		{"edit_file", `{"path":"a","old":"x","new":"y","all":true}`, `unknown field "all"`},
		{"search", `{"pattern":"f("}`, "backslash"},
		{"search", `{"pattern":"f","glob":"[a"}`, "not a glob"},
		{"shell", `{"command":" "}`, "empty"},
		{"shell", `{"command":"a\u0000b"}`, "NUL"},
	} {
		if _, err := r.tool(c.tool).Prepare([]byte(c.args)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.tool, c.args, err, c.want)
		}
	}
}

func TestACallDeclaresItsOperationsAndDoesNothingUntilItRuns(t *testing.T) {
	r := newRole(t, open, files{"a": "x"})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		tool string
		args args
		want []hostabi.Operation
	}{
		{"read_file", args{"path": "a"}, []hostabi.Operation{reading("a")}},
		{"read_file", args{"path": ".."}, []hostabi.Operation{reading("..")}},
		{"read_file", args{"path": "."}, nil},
		{"write_file", args{"path": "a", "content": ""}, []hostabi.Operation{writing("a")}},
		{"edit_file", args{"path": "a", "old": "x", "new": ""}, []hostabi.Operation{writing("a"), reading("a")}},
		{"search", args{"pattern": "x"}, nil},
		{"shell", args{"command": "rm a"}, []hostabi.Operation{{Kind: hostabi.OpShell, Target: "rm a"}}},
	} {
		call := r.prepare(c.tool, c.args)
		if !reflect.DeepEqual(call.Operations, c.want) {
			t.Errorf("%s %v declares %v, want %v", c.tool, c.args, call.Operations, c.want)
		}
		if got := call.Run(cancelled); !got.IsError {
			t.Errorf("%s ran after its cancellation: %+v", c.tool, got)
		}
		r.holds("a", "x")
	}
}
