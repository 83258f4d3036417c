package runtime_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/wasm/wasmtest"
)

const pair = `
serve lead anthropic
serve dev openai
roles.lead.provider = "lead"
roles.dev.provider = "dev"
`

func TestStatusCountsExactlyWhatTheServerReported(t *testing.T) {
	r := newRig(t, `
serve lead anthropic , price = { input = 3, output = 15, cache_read = 0.3, cache_write = 3.75 }
serve dev openai
roles.lead.provider = "lead"
roles.dev.provider = "dev"
`, delegates+`usage = { input = 1000, output = 100, cache_read = 10000, cache_write = 2000 }
[[reply]]
heard = "[task t1]"
usage = { input = 7, output = 11, cache_read = 13 }
`+taskDone+completes+`usage = { input = 0, output = 100 }
[[reply]]
role = "lead"
say = "Waiting."
usage = { input = 0, output = 100 }
`).start()
	status := r.finish(api.Achieved)
	r.checkTokens(status)

	// 1,000 at $3, 400 at $15, 10,000 at $0.30 and 2,000 at $3.75 a million.
	if usd := status.Roles[0].Spend.USD; usd == nil || *usd != 0.0195 {
		t.Errorf("the lead cost %v", usd)
	}
	if status.Roles[1].Spend.USD != nil || status.Spend.USD != nil {
		t.Error("an unknown price is taken for free")
	}
	if stored := must(r.console.Status(t.Context()))(t); stored.Spend.Tokens != status.Spend.Tokens || stored.Result.Summary != "Done." {
		t.Errorf("after the run the status is %+v", stored)
	}
}

func TestAWorkersRequestsStaySmallAndKeepTheirPrefix(t *testing.T) {
	var org strings.Builder
	org.WriteString("name = \"" + strings.Repeat("long ", 60) + "\"\nprovider = \"dev\"\nserve lead openai\nserve dev openai\n")
	org.WriteString("roles.lead.provider = \"lead\"\nroles.dev = {}\n")
	for i := range 2000 {
		manager := []string{"lead", "dev"}[i%2]
		fmt.Fprintf(&org, "roles.worker%d = { title = %q, reports_to = %q }\n", i, strings.Repeat("Senior ", i%40), manager)
	}
	r := newRig(t, org.String(), delegates+completes+`
[[reply]]
heard = "[task t1]"
call = [{ tool = "write_file", path = "a", content = "a" }]
[[reply]]
heard = "still open"
`+taskDone)
	org.Reset()
	run := must(must(r.Load(t.Context(), r.file))(t).Start(t.Context(), runtime.RunOptions{Task: strings.Repeat("A long goal. ", 5000)}))(t)
	if status := must(run.Wait())(t); status.State != api.Achieved {
		t.Fatalf("the run is %s: %s", status.State, status.Reason)
	}

	calls := r.callsOf("dev")
	if size := len(calls[0].Body); size >= 8000 {
		t.Errorf("the first request has %d bytes", size)
	}
	// The reminder came in a second session.
	type request struct{ Tools, Messages json.RawMessage }
	var before request
	for i, call := range calls {
		var now request
		ok(t, json.Unmarshal(call.Body, &now))
		if i > 0 && (!bytes.Equal(now.Tools, before.Tools) || !bytes.HasPrefix(now.Messages, bytes.TrimSuffix(before.Messages, []byte("]")))) {
			t.Errorf("request %d does not begin as the one before", i+1)
		}
		before = now
	}
}

func TestAMegabyteOfMailArrivesWhole(t *testing.T) {
	text := strings.Repeat("0123456789abcdef", 1<<16)
	r := newRig(t, pair, `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_send", to = "dev", message = "`+text+`" }]
[[reply]]
heard = "[mail m1"
call = [{ tool = "org_send", to = "lead", message = "Got it." }]
[[reply]]
heard = "Got it."
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`)
	r.write(strings.NewReplacer("anthropic", "anthropic , context_window = 2_000_000", "openai", "openai , context_window = 2_000_000").Replace(pair))
	r.start().finish(api.Achieved)
	if n := strings.Count(r.heardBy("dev"), text); n != 1 {
		t.Errorf("it arrived %d times", n)
	}
}

func TestAnIdleOrgMakesNoCallsAndAnApprovalOutlivesItsProcess(t *testing.T) {
	const command = `call = [{ tool = "shell", command = "echo once >> ran" }]` + "\n"
	r := newRig(t, pair, delegates+completes+`
[[reply]]
heard = "[task t1]"
`+command+`
[[reply]]
heard = "has approved it"
`+command+`
[[reply]]
after = "shell"
`+taskDone).start()
	r.await("request.opened", "echo once")
	r.run.Stop("a test")
	r.finish(api.Paused)
	calls := len(r.callsOf("dev"))

	r.start().await("run.resumed")
	status := must(r.console.Status(t.Context()))(t)
	if len(status.Pending) != 1 || status.Roles[1].WaitingFor != "approval" || len(r.callsOf("dev")) != calls {
		t.Fatalf("after the resume the status is %+v", status)
	}
	err := r.console.Decide(t.Context(), status.Pending[0].ID, api.Decision{Run: "20200101-000000-past"})
	if err == nil || !strings.Contains(err.Error(), "another run has begun") {
		t.Fatalf("a denial that was meant for another run gave %v", err)
	}
	ok(t, r.console.Decide(t.Context(), status.Pending[0].ID, api.Decision{Approve: true, Run: status.Run}))
	r.finish(api.Achieved)
	if ran := must(os.ReadFile(filepath.Join(r.dir, "ran")))(t); string(ran) != "once\n" {
		t.Errorf("the command left %q", ran)
	}
}

func TestAMisbehavingPluginFailsItsOwnSessionAndNothingElse(t *testing.T) {
	for runner, want := range map[string]string{
		"panic": "trapped", "spin": "ran past its deadline", "hog": "ran out of memory",
		"garbage": "returned garbage", "flood": "returned too much", "exit": "exited",
	} {
		t.Run(runner, func(t *testing.T) {
			r := newRig(t, pair+fmt.Sprintf("policy.shell = \"allow\"\nroles.wild.runner = %q\n", runner), `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_send", to = "wild", message = "Go." }]
[[reply]]
heard = "from operator"
call = [{ tool = "org_task", title = "Work", assignee = "dev" }]
[[reply]]
heard = "[task t1]"
`+taskDone+completes)
			step := time.Minute
			if runner == "spin" {
				step = 3 * time.Second
			}
			r.AddPlugin(wasmtest.Unruly(t), step)
			r.start().await("agent.failed", `"role":"wild"`, want)
			ok(t, r.console.Send(t.Context(), api.Message{To: "lead", Text: "Carry on."}))
			for _, role := range r.finish(api.Achieved).Roles[:2] {
				if role.Generation != 1 {
					t.Errorf("%s was restarted too", role.ID)
				}
			}
		})
	}
}

func TestATransientFailureIsRetriedByTheHostAlone(t *testing.T) {
	r := newRig(t, pair, delegates+completes+`
[[reply]]
heard = "[task t1]"
times = 1
error = { status = 429, retry_after = "1s" }
[[reply]]
heard = "[task t1]"
`+taskDone).start()
	contains(t, r.await("agent.failed"), `"class":"rate_limit"`, `"until"`)
	r.checkTokens(r.finish(api.Achieved))
	if calls := r.callsOf("dev"); !bytes.Equal(calls[0].Body, calls[1].Body) {
		t.Error("the second try was not the same request")
	}
}

func TestASecondRunOfOneOrgIsRefused(t *testing.T) {
	r := newRig(t, pair, "[[reply]]\ndelay = \"1h\"\nsay = \"Late.\"\n").start()
	_, err := must(r.Load(t.Context(), r.file))(t).Start(t.Context(), runtime.RunOptions{})
	if !errors.Is(err, runtime.ErrRunning) {
		t.Errorf("the second start gave %v", err)
	}
}
