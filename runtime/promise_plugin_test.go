package runtime_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/wasm/wasmtest"
)

// The org's lock file has the module's digest and grants, so neither can change unnoticed.
func TestPromisedPluginRunsAnOrgAndKeepsEveryRule(t *testing.T) {
	first, dir := promise.Releases(t)[0], t.TempDir()
	ok(t, os.CopyFS(dir, os.DirFS(first.Path("plugin"))))
	host := must(runtime.Open(runtime.Options{Home: t.TempDir(), Cache: wasmtest.CacheDir(t)}))(t)
	t.Cleanup(host.Close)
	file := filepath.Join(dir, "org.toml")
	plugins := host.Plugins(file)
	plugins.Approve = func(runtime.Plugin) error { return nil }
	must(plugins.Sync(t.Context()))(t)

	traces := t.TempDir()
	run := must(must(host.Load(t.Context(), file))(t).Start(t.Context(), runtime.RunOptions{Trace: traces}))(t)
	status := must(run.Wait())(t)
	if status.State != api.Achieved || status.Result.Summary != "The greeting is written." {
		t.Fatalf("the run is %s (%s), with the result %+v", status.State, status.Reason, status.Result)
	}
	if got := string(must(os.ReadFile(filepath.Join(dir, "hello.txt")))(t)); got != "Grüße, \"world\" 🌍\n" {
		t.Errorf("the file holds %q", got)
	}
	for _, role := range status.Roles {
		if role.Runner != "chat" || role.Spend.Input == 0 || role.Spend.Output == 0 || role.Spend.Estimated {
			t.Errorf("role %s ran on %s, and spent %+v", role.ID, role.Runner, role.Spend)
		}
	}

	// An author's own tests go on passing too: the rules, and the recordings that they kept.
	kept := t.TempDir()
	ok(t, first.Pack("plugin-traces.zip", traces))
	ok(t, first.Unpack("plugin-traces.zip", kept))
	var passed []string
	ok(t, host.TestPlugin(t.Context(), runtime.PluginTest{File: filepath.Join(dir, "chat.wasm"), Replay: []string{kept}}, func(c runtime.PluginCheck) {
		if c.Failed() {
			t.Errorf("%s, %s: %s\n%s", c.Subject, c.Rule, c.Detail, strings.Join(c.Evidence, "\n"))
		} else if c.Outcome == "passed" {
			passed = append(passed, c.Rule)
		}
	}))
	promise.Keep(t, "plugin-rules.txt", passed)
}
