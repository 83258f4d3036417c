//go:build real

package runtime_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/realcli"
)

func runTests(m *testing.M) int { return realcli.Isolate(m) }

// needs leaves out a test whose programs the person who runs it has left out.
func needs(t *testing.T, programs ...string) {
	if !realcli.Selected(programs...) {
		t.Skipf("AGENTRT_RUNNERS does not have all of %v", programs)
	}
	t.Setenv("DUMMY_KEY", "sk-dummy-key-for-tests")
}

// cli is a role with a provider of its name, on the test's model server.
func (r *rig) cli(role, runner, model, path string) string {
	return fmt.Sprintf("providers.%s = { runner = %q, model = %q, base_url = %q, api_key_env = \"DUMMY_KEY\" }\nroles.%[1]s.provider = %[1]q\n",
		role, runner, model, r.model.BaseURL(role)+path)
}

func (r *rig) text(name string) string {
	text, _ := os.ReadFile(filepath.Join(r.dir, name))
	return strings.TrimSpace(string(text))
}

const someShell = `
policy = { shell = "deny", shell_allow = ["echo *", "cat *"] }
`

func TestRealClaudeCodeLeadsAnAPIWorkerAndADeniedCommandDoesNotRun(t *testing.T) {
	needs(t, "claude")
	r := newRig(t, "", `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "Bash", command = "echo a && touch denied" }]
[[reply]]
role = "lead"
after = "Bash"
times = 1
call = [{ tool = "org_task", title = "Work", assignee = "dev" }]
[[reply]]
heard = "[task t1]"
call = [{ tool = "shell", command = "touch denied" }, { tool = "write_file", path = "work", content = "by dev" }]
[[reply]]
after = "write_file"
`+taskDone+`
[[reply]]
heard = "task t1 done"
call = [{ tool = "Bash", command = "cat work > checked" }]
[[reply]]
after = "Bash"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`)
	r.write(someShell + r.cli("lead", "claude", "claude-sonnet-4-6", "") + "serve dev openai\nroles.dev.provider = \"dev\"\n")
	r.start().await("policy.denied", `"role":"lead"`, "touch denied")
	r.await("policy.denied", `"role":"dev"`, "touch denied")
	r.checkTokens(r.finish(api.Achieved))

	if _, err := os.Stat(filepath.Join(r.dir, "denied")); err == nil {
		t.Error("the denied command ran")
	}
	if got := r.text("checked"); got != "by dev" {
		t.Errorf("the allowed command left %q", got)
	}
	contains(t, strings.Join(r.callsOf("lead")[0].Tools, " "), "mcp__org__org_send")
}

func TestRealCLIsAndAnAPIRoleFinishAGoalTogether(t *testing.T) {
	needs(t, "claude", "codex", "qwen")
	r := newRig(t, "", `
[[reply]]
heard = "[agentrt goal]"
usage = { input = 100, output = 20, cache_read = 1000, cache_write = 200 }
call = [{ tool = "org_plan_graph", tasks = [
  { name = "one", title = "Begin", assignee = "coder" },
  { name = "two", title = "Go on", assignee = "helper", after = ["one"] },
  { name = "three", title = "Finish", assignee = "tester", after = ["two"] },
] }]
[[reply]]
heard = "[task t1]"
usage = { input = 300, output = 30, cache_read = 500 }
call = [{ tool = "exec_command", cmd = "echo codex >> story" }]
[[reply]]
heard = "[task t2]"
usage = { input = 700, output = 70, cache_read = 900 }
call = [{ tool = "run_shell_command", command = "echo qwen >> story" }]
[[reply]]
heard = "[task t3]"
call = [{ tool = "shell", command = "echo api >> story" }]
[[reply]]
after = "exec_command"
call = [{ tool = "org_task_done", task = "t1", result = "Begun." }]
[[reply]]
after = "run_shell_command"
call = [{ tool = "org_task_done", task = "t2", result = "Continued." }]
[[reply]]
after = "shell"
call = [{ tool = "org_task_done", task = "t3", result = "Finished." }]
[[reply]]
heard = "task t3 done"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`)
	r.write(someShell + r.cli("lead", "claude", "claude-sonnet-4-6", "") + r.cli("coder", "codex", "gpt-5.5", "/v1") +
		r.cli("helper", "qwen", "qwen3-coder", "/v1") + "serve tester anthropic\nroles.tester.provider = \"tester\"\n")
	status := r.start().finish(api.Achieved)
	r.checkTokens(status)
	if got := r.text("story"); got != "codex\nqwen\napi" {
		t.Errorf("the story is %q", got)
	}
	for _, role := range status.Roles {
		if role.Generation != 1 || role.Spend.Tokens == 0 {
			t.Errorf("%s is %+v", role.ID, role)
		}
	}
}

func TestRealCLIsGetAnOutsideServersTools(t *testing.T) {
	for _, c := range [][3]string{{"claude", "claude-sonnet-4-6", ""}, {"codex", "gpt-5.5", "/v1"}, {"qwen", "qwen3-coder", "/v1"}} {
		t.Run(c[0], func(t *testing.T) {
			needs(t, c[0])
			r := newRig(t, "", `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "tracker_lookup", id = "7" }]
[[reply]]
heard = "bug 7 is open"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`)
			r.write(stdioTracker(t) + "tools = [\"mcp:tracker\"]\n" + r.cli("lead", c[0], c[1], c[2]))
			r.start().await("tool.started", "tracker_lookup")
			r.finish(api.Achieved)
		})
	}
}
