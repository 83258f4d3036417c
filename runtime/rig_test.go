package runtime_test

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
	"github.com/agentrt/agentrt/runtime/internal/wasm/wasmtest"
)

func TestMain(m *testing.M) {
	runtime.Init()
	if os.Getenv(serveMCP) != "" {
		runTracker()
		return
	}
	os.Exit(runTests(m))
}

// A rig is an org in a folder of its own, whose model server the test can watch.
type rig struct {
	*runtime.Host
	t       *testing.T
	dir     string
	file    string
	home    string
	model   *rehearsal.Server
	console *runtime.Console

	run  *runtime.Run
	next func() (api.Event, error, bool)
	stop func()

	mu    sync.Mutex
	calls []rehearsal.Call
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func ok(t testing.TB, err error) {
	t.Helper()
	must(0, err)(t)
}

func contains(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
}

func newRig(t *testing.T, org, script string) *rig {
	t.Helper()
	r := &rig{t: t, dir: t.TempDir(), home: t.TempDir()}
	r.model = must(rehearsal.Start(must(rehearsal.Parse("script.toml", []byte(script)))(t), rehearsal.ObserveStart(func(c rehearsal.Call) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.calls = append(r.calls, c)
	})))(t)
	t.Cleanup(func() { ok(t, r.model.Close()) })
	r.Host = must(runtime.Open(runtime.Options{Home: r.home, Cache: wasmtest.CacheDir(t)}))(t)
	t.Cleanup(r.Close)
	r.file = filepath.Join(r.dir, "org.toml")
	r.console = r.Console(r.file)
	r.write(org)
	return r
}

var (
	providerLine = regexp.MustCompile(`(?m)^serve (\w+) (\w+)(.*)$`)
	policyLine   = regexp.MustCompile(`(?m)^\[?policy\b`)
)

// write replaces the org file. A line "serve NAME RUNNER" in it is a provider on the
// test's model server, whose calls the script knows by that name. Unless the org has
// a policy, commands are asked about, which is how tests hold an agent in its turn.
func (r *rig) write(org string) {
	if !policyLine.MatchString(org) {
		org = "policy.shell = \"ask\"\n" + org
	}
	org = providerLine.ReplaceAllStringFunc(org, func(line string) string {
		m := providerLine.FindStringSubmatch(line)
		return fmt.Sprintf(`providers.%s = { runner = %q, base_url = %q, model = "test" %s }`, m[1], m[2], r.model.BaseURL(m[1]), m[3])
	})
	ok(r.t, os.WriteFile(r.file, []byte("goal = \"Do the work.\"\n"+org), 0o600))
}

func (r *rig) start() *rig {
	r.t.Helper()
	return r.startWith(runtime.RunOptions{})
}

func (r *rig) startWith(opts runtime.RunOptions) *rig {
	r.t.Helper()
	run := must(must(r.Load(r.t.Context(), r.file))(r.t).Start(r.t.Context(), opts))(r.t)
	next, stop := iter.Pull2(run.Events(r.t.Context()))
	r.run, r.next, r.stop = run, next, stop
	r.t.Cleanup(func() {
		stop()
		run.Kill("the test is over")
		_, _ = run.Wait()
	})
	return r
}

// await returns the run's next event that has all these pieces in its JSON.
func (r *rig) await(kind string, pieces ...string) string {
	r.t.Helper()
	for {
		event, err, more := r.next()
		if !more || err != nil {
			r.t.Fatalf("the run stopped (%v) with no %s %q:\n%s", err, kind, pieces, r.journal())
		}
		line := string(must(event.MarshalJSON())(r.t))
		if event.Type == kind && !slices.ContainsFunc(pieces, func(p string) bool { return !strings.Contains(line, p) }) {
			return line
		}
	}
}

func (r *rig) journal() string {
	var lines []string
	for event, err := range r.console.Events(r.t.Context(), "last", api.EventQuery{}) {
		ok(r.t, err)
		line := string(must(event.MarshalJSON())(r.t))
		lines = append(lines, line[:min(len(line), 600)])
	}
	return strings.Join(lines, "\n")
}

func (r *rig) finish(want api.RunState) api.Status {
	r.t.Helper()
	r.stop()
	status := must(r.run.Wait())(r.t)
	if status.State != want {
		r.t.Fatalf("the run is %s (%s), not %s:\n%s", status.State, status.Reason, want, r.journal())
	}
	for _, call := range r.callsOf("") {
		if call.Refused != "" {
			r.t.Errorf("a vendor would have refused a request of %s: %s", call.Role, call.Refused)
		}
	}
	return status
}

// callsOf returns the model calls to one provider, or with "" to all.
func (r *rig) callsOf(provider string) []rehearsal.Call {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.calls), func(c rehearsal.Call) bool { return c.Role != cmp.Or(provider, c.Role) })
}

// heardBy is all that a provider's model was told.
func (r *rig) heardBy(provider string) string {
	var all strings.Builder
	for _, call := range r.callsOf(provider) {
		all.WriteString(call.Heard + "\n")
	}
	return all.String()
}

func (r *rig) checkTokens(status api.Status) {
	r.t.Helper()
	want, got := r.model.Usage(), status.Spend
	if got.Estimated || want != (rehearsal.Usage{Input: got.Input, CacheRead: got.CacheRead, CacheWrite: got.CacheWrite, Output: got.Output}) ||
		got.Tokens != want.Input+want.CacheWrite+want.Output {
		r.t.Errorf("the server reported %+v, and the status has %+v", want, got)
	}
}

// These are the rules of a lead that gives dev one task, and of a dev that does it.
const (
	delegates = `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_task", title = "Work", assignee = "dev" }]
`
	completes = `
[[reply]]
heard = "task t1 done"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`
	taskDone = `call = [{ tool = "org_task_done", task = "t1", result = "Done." }]
`
)

// alone is an org of one API role.
const alone = "serve lead openai\nroles.lead.provider = \"lead\"\n"
