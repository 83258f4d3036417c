package runtime_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

var workers = []string{"w1", "w2", "w3", "w4", "w5", "w6", "w7"}

const (
	// outputCap is below what each of the endless replies would take.
	outputCap = 400
	priced    = `price = { input = 3.0, output = 15.0, cache_read = 0.3, cache_write = 3.75 }`
)

// endless is a rule that never ends a turn.
var endless = fmt.Sprintf("[[reply]]\nsay = %q\ncall = [{ tool = \"org_tasks\" }]\n", strings.Repeat("more ", outputCap))

// employsAll has the lead give each of the workers a task.
func employsAll() string {
	rule := "[[reply]]\nheard = \"[agentrt goal]\"\ncall = [\n"
	for _, w := range workers {
		rule += fmt.Sprintf("{ tool = \"org_task\", title = \"Work\", assignee = %q },\n", w)
	}
	return rule + "]\n"
}

// eight is a lead and the workers, who take turns at the providers a and b.
func eight() string {
	org := "limits.max_concurrent = 8\nlimits.max_calls = 10_000\nroles.lead.provider = \"a\"\n"
	for i, w := range workers {
		org += fmt.Sprintf("roles.%s.provider = \"%c\"\n", w, "ba"[i%2])
	}
	return org
}

var twoAPIs = fmt.Sprintf("serve a openai, %[1]s, max_output = %[2]d\nserve b anthropic, %[1]s, max_output = %[2]d\n", priced, outputCap)

// A unit is a key of [budget], with what the server's count comes to in it.
type unit struct {
	key string
	of  func(rehearsal.Usage) float64
}

var (
	inTokens  = unit{"tokens", func(u rehearsal.Usage) float64 { return float64(u.Input + u.CacheWrite + u.Output) }}
	inDollars = unit{"usd", func(u rehearsal.Usage) float64 {
		return float64(300*u.Input+1500*u.Output+30*u.CacheRead+375*u.CacheWrite) / 1e8
	}}
)

func (u unit) budget(amount float64) string {
	return fmt.Sprintf("budget.%s = %s\n", u.key, strings.TrimSuffix(fmt.Sprintf("%.2f", amount), ".00"))
}

func (r *rig) checkShare(used, budget float64) {
	r.t.Helper()
	r.t.Logf("the server counted %.1f%% of %v", 100*used/budget, budget)
	if used < 0.8*budget || used > budget {
		r.t.Errorf("%v is not from 80%% to 100%% of %v", used, budget)
	}
}

// spendAll runs an org under each budget in turn, and expects one run to use them up.
func (r *rig) spendAll(org string, u unit, budgets ...float64) {
	r.t.Helper()
	var status api.Status
	for _, budget := range budgets {
		r.write(org + u.budget(budget))
		status = r.start().finish(api.Paused)
		contains(r.t, status.Reason+"\n"+status.Hint, "the run's budget", "[budget]")
		r.checkShare(u.of(r.model.Usage()), budget)
		r.checkTokens(status)
	}
	if runs := must(r.console.Runs(r.t.Context()))(r.t); len(runs) != 1 {
		r.t.Errorf("the runs are %+v", runs)
	}
	if warnings := strings.Count(r.journal(), `"budget.warning"`); warnings != len(budgets) {
		r.t.Errorf("%d budgets had %d warnings", len(budgets), warnings)
	}
	for _, role := range status.Roles {
		if role.Spend.Tokens == 0 || role.Metering != "reserved" {
			r.t.Errorf("%s is %+v", role.ID, role)
		}
	}
}

func TestEightEndlessRolesUseUpABudgetAndGoOnWhenItIsRaised(t *testing.T) {
	for _, c := range []struct {
		unit
		first float64
	}{{inTokens, 200_000}, {inDollars, 0.75}} {
		t.Run(c.key, func(t *testing.T) {
			t.Parallel()
			newRig(t, "", employsAll()+endless).spendAll(eight()+twoAPIs, c.unit, c.first, 2*c.first)
		})
	}
}

func TestABudgetHoldsAcrossReplacementsThatCutOffCalls(t *testing.T) {
	t.Parallel()
	const budget = 400_000
	hangs := "[[reply]]\nmatches = '\\[task t\\d\\]'\ntimes = 7\nsay = \"Wait for it.\"\nstall = \"1h\"\n"
	waits := "[[reply]]\nafter = \"org_task\"\nsay = \"Waiting.\"\n"
	org := eight() + twoAPIs + inTokens.budget(budget)
	r := newRig(t, org+"limits.drain = \"1s\"\n", employsAll()+hangs+waits+endless).start()
	r.until(func(api.Status) bool { return len(r.callsOf("")) >= 2+len(workers) })
	ok(t, r.console.Control(t.Context(), api.Hold))
	var orders sync.WaitGroup
	for _, w := range workers {
		orders.Go(func() {
			if err := r.console.Respawn(t.Context(), api.Respawn{Role: w}); err != nil {
				t.Error(err)
			}
		})
	}
	if orders.Wait(); t.Failed() {
		return
	}
	for range workers {
		r.await("replacement.ready")
	}
	r.write(org) // so that the last calls get time to finish
	must(r.console.Reload(t.Context()))(t)
	ok(t, r.console.Control(t.Context(), api.Release))
	status := r.finish(api.Paused)

	// A vendor might have gone on with the calls that were cut off.
	counted := inTokens.of(r.model.Usage())
	r.checkShare(counted, budget)
	if worst := int64(counted) + outputCap*int64(len(workers)); !status.Spend.Estimated || status.Spend.Tokens < worst || status.Spend.Tokens > budget {
		t.Errorf("the server may bill %d, and the status has %+v", worst, status.Spend)
	}
}

// until waits for something that no one event tells of.
func (r *rig) until(holds func(api.Status) bool) {
	r.t.Helper()
	for ; ; time.Sleep(5 * time.Millisecond) {
		status := must(r.console.Status(r.t.Context()))(r.t)
		if holds(status) {
			return
		}
		if status.State != api.Running {
			r.t.Fatalf("the run is %s:\n%s", status.State, r.journal())
		}
	}
}

func TestARoleThatSpendsItsOwnBudgetStopsAloneUntilItIsRaised(t *testing.T) {
	t.Parallel()
	org := func(tokens int) string {
		return twoAPIs + fmt.Sprintf("roles.lead.provider = \"a\"\nroles.dev = { provider = \"b\", budget.tokens = %d }\n", tokens)
	}
	r := newRig(t, org(60_000), delegates+`
[[reply]]
role = "a"
heard = "the budget of role dev"
times = 1
call = [{ tool = "shell", command = "true" }]
[[reply]]
role = "a"
heard = "the budget of role dev"
call = [{ tool = "org_complete", outcome = "partial", summary = "Out of money." }]
[[reply]]
role = "a"
say = "Waiting."
`+endless).start()
	r.await("request.opened")
	status := must(r.console.Status(t.Context()))(t)
	if dev := status.Roles[1]; status.State != api.Running || dev.State != "failed" {
		t.Fatalf("the run is %s, and dev %+v", status.State, dev)
	}
	r.checkShare(inTokens.of(r.model.Usage())-float64(status.Roles[0].Spend.Tokens), 60_000)

	r.write(org(120_000))
	must(r.console.Reload(t.Context()))(t)
	r.await("budget.exhausted")
	r.await("agent.given_up")
	ok(t, r.run.Decide(t.Context(), "p1", api.Decision{Approve: true}))
	status = r.finish(api.Partial)
	r.checkTokens(status)
	r.checkShare(float64(status.Roles[1].Spend.Tokens), 120_000)
}

func TestTheDailyBudgetOutlastsRunsForksAndPruning(t *testing.T) {
	t.Parallel()
	const daily = 150_000
	org := twoAPIs + fmt.Sprintf("roles.lead.provider = \"a\"\nbudget.daily_tokens = %d\n", daily)
	r := newRig(t, org+inTokens.budget(25_000), `
[[reply]]
heard = "Finish."
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
[[reply]]
after = "org_complete"
say = "Goodbye."
`+endless)
	began := time.Now().Day()
	run := func(opts runtime.RunOptions, reason string) api.Status {
		t.Helper()
		status := must(must(must(r.Load(t.Context(), r.file))(t).Start(t.Context(), opts))(t).Wait())(t)
		contains(t, status.Reason, reason)
		if counted := int64(inTokens.of(r.model.Usage())); status.Today.Tokens != counted && time.Now().Day() == began {
			t.Fatalf("the server has counted %d, and today has %d", counted, status.Today.Tokens)
		}
		return status
	}
	first := run(runtime.RunOptions{}, "the run's budget")
	run(runtime.RunOptions{Fresh: true}, "the run's budget")
	if given := must(r.console.Fork(t.Context(), first.Run, runtime.ForkOptions{At: 1, Fresh: true}))(t).Abandoned; given == nil || given.Result == nil {
		t.Errorf("the run that was given up is %+v", given)
	}
	run(runtime.RunOptions{}, "the run's budget")
	run(runtime.RunOptions{Fresh: true, Task: "Finish."}, "")
	if pruned := must(r.console.Prune(t.Context(), runtime.PruneOptions{}))(t); len(pruned) != 4 {
		t.Fatalf("pruned %+v", pruned)
	}
	must(r.console.Prune(t.Context(), runtime.PruneOptions{}))(t)

	r.write(org)
	contains(t, run(runtime.RunOptions{}, "today's budget").Hint, "daily_tokens")
	run(runtime.RunOptions{Fresh: true}, "today's budget")
	if time.Now().Day() == began {
		r.checkShare(inTokens.of(r.model.Usage()), daily)
	}
}

func TestARateLimitHoldsAllOfAProvidersRolesAcrossARestart(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoAPIs+`
limits.max_concurrent = 1
roles.lead.provider = "a"
roles.dev.provider = "b"
roles.qa.provider = "b"
`, `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_task", title = "Work", assignee = "dev" }, { tool = "org_task", title = "Check", assignee = "qa" }]
[[reply]]
role = "b"
times = 1
error = { status = 429, retry_after = "1h" }
[[reply]]
matches = '\[task (t\d)\]'
call = [{ tool = "org_task_done", task = "$1", result = "Done." }]
[[reply]]
heard = "task t2 done"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`).start()
	held := func() {
		t.Helper()
		// The lead is on another provider. Once it has answered, the others have had their chance.
		ok(t, r.console.Send(t.Context(), api.Message{To: "lead", Text: "How is it going?"}))
		r.await("message.sent", "How is it going?")
		r.await("turn.ended", `"role":"lead"`)
		status := must(r.console.Status(t.Context()))(t)
		for _, role := range status.Roles[1:] {
			if role.WaitingFor != "provider" || time.Until(role.Until) < 50*time.Minute {
				t.Errorf("%s is %+v", role.ID, role)
			}
		}
		if calls := len(r.callsOf("b")); calls != 1 || len(status.Pauses) != 1 {
			t.Fatalf("the provider got %d calls, and the pauses are %+v", calls, status.Pauses)
		}
	}
	r.await("provider.paused")
	held()
	r.run.Kill("a restart")
	r.finish(api.Paused)
	r.start().await("run.resumed")
	held()

	ok(t, r.console.Control(t.Context(), api.Release))
	r.checkTokens(r.finish(api.Achieved))
}

func TestARoleMovesToItsFallbackAndBackWithABriefing(t *testing.T) {
	t.Parallel()
	r := newRig(t, `
serve lead openai
serve own openai, fallback = "spare"
serve spare anthropic
roles.lead.provider = "lead"
roles.dev.provider = "own"
`, delegates+`
[[reply]]
role = "own"
heard = "[task t1]"
times = 1
call = [{ tool = "org_tasks" }]
[[reply]]
role = "own"
times = 1
error = { kind = "quota", retry_after = "1h" }
[[reply]]
role = "spare"
times = 1
`+taskDone+`
[[reply]]
heard = "task t1 done"
call = [{ tool = "shell", command = "true" }]
[[reply]]
after = "shell"
call = [{ tool = "org_task", title = "More", assignee = "dev" }]
[[reply]]
heard = "[task t2]"
call = [{ tool = "org_task_done", task = "t2", result = "Done." }]
[[reply]]
heard = "task t2 done"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`).start()
	r.await("agent.moved", `"provider":"spare"`)
	r.until(func(s api.Status) bool {
		return s.Roles[1].State == "parked" && s.Roles[1].Fallback && len(s.Pending) > 0
	})
	ok(t, r.console.Control(t.Context(), api.Release))
	ok(t, r.run.Decide(t.Context(), "p1", api.Decision{Approve: true}))
	r.await("agent.moved", `"provider":"own"`)
	r.checkTokens(r.finish(api.Achieved))

	contains(t, r.callsOf("spare")[0].Heard, "This is a new conversation", "You are working on task t1")
	contains(t, r.callsOf("own")[2].Heard, "This is a new conversation", "t1 done", "[task t2]")
}
