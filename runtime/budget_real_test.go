//go:build real

package runtime_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
)

// watchedCLI is a provider whose program notes in the file "given" all that it is started with.
func (r *rig) watchedCLI(name, runner, model, path string) string {
	return fmt.Sprintf("providers.%s = { runner = %q, model = %q, base_url = %q, api_key_env = \"DUMMY_KEY\", %s, command = [\"sh\", \"-c\", %q, %[2]q] }\n",
		name, runner, model, r.model.BaseURL(name)+path, priced,
		fmt.Sprintf(`{ env; echo "$@"; } >>'%s'; exec "$0" "$@"`, filepath.Join(r.dir, "given")))
}

// checkKeyStaysInTheHost also checks that the server gets it.
func (r *rig) checkKeyStaysInTheHost() {
	key := os.Getenv("DUMMY_KEY")
	if given := r.text("given"); !strings.Contains(given, "PATH=") || strings.Contains(given, key) {
		r.t.Errorf("the programs were given:\n%s", given)
	}
	ok(r.t, filepath.WalkDir(r.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && bytes.Contains(must(os.ReadFile(path))(r.t), []byte(key)) {
			r.t.Errorf("the key is in %s", path)
		}
		return err
	}))
	for _, call := range r.callsOf("") {
		contains(r.t, call.Header.Get("Authorization")+call.Header.Get("X-Api-Key")+call.Header.Get("X-Goog-Api-Key"), key)
	}
}

// allAtOnce has no role go on without end until every one has started. CLIs start one
// after another, and the first could otherwise spend the budget before the last is up.
func allAtOnce() string {
	plan, all := "", `["`+strings.Join(workers, `", "`)+`"]`
	for _, w := range workers {
		plan += fmt.Sprintf("{ name = %q, title = \"Report in\", assignee = %[1]q },\n", w)
	}
	for _, role := range append([]string{"lead"}, workers...) {
		plan += fmt.Sprintf("{ name = \"work-%s\", title = \"Work\", assignee = %[1]q, after = %s },\n", role, all)
	}
	return `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_plan_graph", tasks = [` + plan + `] }]
[[reply]]
heard = "] Work"
call = [{ tool = "org_tasks" }]
[[reply]]
matches = '\[task (t\d)\] Report in'
call = [{ tool = "org_task_done", task = "$1", result = "Here." }]
[[reply]]
matches = 'end your turn to wait|End your turn to get|task t\d done'
say = "Waiting."
` + endless
}

func TestRealCLIsThatNeverStopUseUpABudgetThroughTheGateway(t *testing.T) {
	for _, cli := range [][3]string{{"claude", "claude-sonnet-4-6", ""}, {"codex", "gpt-5.5", "/v1"}} {
		for _, c := range []struct {
			unit
			first float64
		}{{inTokens, 1_000_000}, {inDollars, 4}} {
			t.Run(cli[0]+"/"+c.key, func(t *testing.T) {
				needs(t, cli[0])
				r := newRig(t, "", allAtOnce())
				org := eight() + r.watchedCLI("a", cli[0], cli[1], cli[2]) + r.watchedCLI("b", cli[0], cli[1], cli[2])
				if c.key != inTokens.key {
					org += "budget.tokens = \"unlimited\"\n"
				}
				r.spendAll(org, c.unit, c.first, 1.5*c.first)
				r.checkKeyStaysInTheHost()
			})
		}
	}
}

func TestRealCLIsBehindTheGatewayWaitForARateLimitsReset(t *testing.T) {
	for _, cli := range [][3]string{
		{"claude", "claude-sonnet-4-6", ""}, {"codex", "gpt-5.5", "/v1"}, {"qwen", "qwen3-coder", "/v1"},
		{"gemini", "gemini-2.5-flash", ""}, {"opencode", "test", "/v1"}, {"copilot", "gpt-4.1", "/v1"},
		{"kimi", "test", "/v1"}, {"grok", "test", "/v1"}, {"pi", "test", "/v1"}, {"crush", "test", "/v1"},
	} {
		t.Run(cli[0], func(t *testing.T) {
			needs(t, cli[0])
			r := newRig(t, "", "[[reply]]\nerror = { status = 429, retry_after = \"1h\" }\n")
			r.write("policy.shell = \"allow\"\nroles.lead.provider = \"a\"\n" + r.watchedCLI("a", cli[0], cli[1], cli[2]))
			contains(t, r.start().await("agent.failed"), "rate_limit")
			r.await("provider.paused")
			lead := must(r.console.Status(t.Context()))(t).Roles[0]
			// One request may be on the side, as for a title.
			if calls := len(r.callsOf("")); calls > 2 || lead.WaitingFor != "provider" || time.Until(lead.Until) < 50*time.Minute || lead.Spend.Tokens > 0 {
				t.Errorf("after %d requests the lead is %+v", calls, lead)
			}
			r.run.Kill("it would wait for an hour")
			r.finish(api.Paused)
			r.checkKeyStaysInTheHost()
		})
	}
}

func TestRealCLIsFailureNamesItsServerAndNotTheGateway(t *testing.T) {
	needs(t, "claude")
	r := newRig(t, "", "[[reply]]\nerror = { status = 401 }\n")
	r.write(r.cli("lead", "claude", "claude-sonnet-4-6", ""))
	contains(t, r.start().finish(api.Paused).Reason, "DUMMY_KEY", r.model.BaseURL("lead"))
}

func TestRealCLIOnALoginIsMeteredFromItsReportsAndStopped(t *testing.T) {
	needs(t, "claude")
	t.Setenv("ANTHROPIC_API_KEY", "sk-stray-key-of-the-user")
	const budget = 200_000
	r := newRig(t, "", endless+"delay = \"100ms\"\n")
	// No test can sign in, so a wrapper stands in for the login, unknown to the host.
	login := fmt.Sprintf(`env >given; ANTHROPIC_BASE_URL=%s ANTHROPIC_API_KEY=login exec claude "$@"`, r.model.BaseURL("lead"))
	r.write(inTokens.budget(budget) + fmt.Sprintf(`roles.lead.provider = "plan"
providers.plan = { runner = "claude", model = "claude-sonnet-4-6", command = ["sh", "-c", %q, "sh"] }
`, login))
	status := r.start().finish(api.Paused)
	contains(t, status.Reason, "the run's budget is used up")

	if lead := status.Roles[0]; lead.Metering != "reported" || !lead.Spend.Subscription || !status.Spend.Subscription || status.Spend.USD == nil {
		t.Errorf("the lead is %+v, and the run has spent %+v", lead, status.Spend)
	}
	// Reports come after the fact: the call that passes the limit is made, and the next may have begun.
	counted := int64(inTokens.of(r.model.Usage()))
	slack := 2 * counted / int64(len(r.callsOf("")))
	t.Logf("the server counted %d and the host %d, of %d", counted, status.Spend.Tokens, budget)
	if status.Spend.Tokens < max(budget, counted-slack) || max(counted, status.Spend.Tokens) > budget+2*slack {
		t.Error("that is more than a call or two apart")
	}
	if given := r.text("given"); !strings.Contains(given, "PATH=") || strings.Contains(given, "sk-stray") {
		t.Errorf("the program was given:\n%s", given)
	}
}
