//go:build real && linux

package runtime_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// inCgroup tells the test binary that it runs in the cgroup that a test made for it.
const inCgroup = "AGENTRT_TEST_IN_CGROUP"

// makeCgroup returns a new cgroup of 1 GiB below this process's own, and its file that
// counts the kernel's kills.
func makeCgroup(t *testing.T) (dir, kills string) {
	own := string(must(os.ReadFile("/proc/self/cgroup"))(t))
	mount, limit, kills := "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.oom_control"
	group := regexp.MustCompile(`(?m)^\d+:memory:(.*)$`).FindStringSubmatch(own)
	if group == nil {
		mount, limit, kills = "/sys/fs/cgroup", "memory.max", "memory.events"
		if group = regexp.MustCompile(`(?m)^0::(.*)$`).FindStringSubmatch(own); group == nil {
			t.Skip("not run: this system has no memory cgroups")
		}
	}
	dir, err := os.MkdirTemp(filepath.Join(mount, group[1]), "agentrt-test-") //nolint:usetesting // It is a cgroup.
	if err == nil {
		t.Cleanup(func() { ok(t, os.Remove(dir)) })
		err = os.WriteFile(filepath.Join(dir, limit), fmt.Append(nil, 1<<30), 0)
	}
	if err != nil {
		t.Skipf("not run: this process may not make a memory cgroup: %v", err)
	}
	return dir, filepath.Join(dir, kills)
}

func TestRealCgroupOfOneGiBHoldsTheHostAndSixteenAgents(t *testing.T) {
	if os.Getenv(inCgroup) != "" {
		// The host takes part of this GiB, so three of the default guess would not fit.
		sixteenAgents(t, "", `, memory.expect = "220MiB"`)
		return
	}
	// Compiling the plugins takes memory that the cgroup is not meant for.
	r := newRig(t, roomy, "[[reply]]\ncall = [{ tool = \"org_complete\", outcome = \"achieved\", summary = \"Done.\" }]")
	r.start().finish(api.Achieved)

	dir, kills := makeCgroup(t)
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `echo $$ >"$0/cgroup.procs" && exec "$@"`,
		dir, must(os.Executable())(t), "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), inCgroup+"=1")
	out, err := cmd.CombinedOutput()
	t.Logf("in the cgroup:\n%s", out)
	ok(t, err)
	contains(t, string(must(os.ReadFile(kills))(t)), "oom_kill 0\n")
}

func (r *rig) codex(provider string) string {
	return fmt.Sprintf("providers.%s = { runner = \"codex\", model = \"gpt-5.5\", base_url = %q, api_key_env = \"DUMMY_KEY\" }\n",
		provider, r.model.BaseURL(provider)+"/v1")
}

const finishesAtOnce = `
[[reply]]
matches = '\[task (t\d+)\]'
call = [{ tool = "org_task_done", task = "$1", result = "Done." }]
`

// codexSize measures one Codex at work.
func codexSize(t *testing.T) int {
	r := newRig(t, "", assigns("dev")+finishesAtOnce+completesWhenAllDone)
	r.write(roomy + r.codex("cli") + "roles.dev.provider = \"cli\"\n")
	watched := watchMemory(t)
	r.start().finish(api.Achieved)
	return watched().largest
}

func TestRealTwentyCLIsFinishInTheMemoryOfFour(t *testing.T) {
	needs(t, "codex")
	each := codexSize(t)/mib*6/5 + 1 // they vary a little, and five still do not fit
	ids, roles := alike(20, fmt.Sprintf(`provider = "cli", memory.expect = "%dMiB"`, each))
	// The last task waits for a person, which keeps the run open.
	r := newRig(t, "", assigns(append(ids, "guard")...)+`
[[reply]]
role = "api"
heard = "[task"
call = [{ tool = "shell", command = "true" }]
[[reply]]
after = "shell"
call = [{ tool = "org_task_done", task = "t21", result = "Done." }]
`+finishesAtOnce+completesWhenAllDone)
	r.write(roomy + r.codex("cli") + roles + fmt.Sprintf(`
memory.limit = "%dMiB"
roles.guard = { provider = "api", policy.shell = "ask" }
`, 4*each))
	watched := watchMemory(t)
	r.start()
	for range ids {
		r.await("task.done")
	}
	parking := regexp.MustCompile(`"agent.parked".*"role":"(w\d+)"`)
	parked := parking.FindAllStringSubmatch(r.journal(), -1)
	if len(parked) < 16 {
		t.Fatalf("only %d were parked", len(parked))
	}
	first := parked[0][1]
	ok(t, r.console.Send(t.Context(), api.Message{To: first, Text: "Do you remember?"}))
	r.await("agent.started", `"role":"`+first+`"`, `"session":2`)
	r.await("turn.ended", `"role":"`+first+`"`)
	most := watched()
	if evicted := len(parking.FindAllString(r.journal(), -1)) - len(parked); evicted > 1 {
		t.Errorf("%d were parked to wake one", evicted)
	}
	ok(t, r.run.Decide(t.Context(), "p1", api.Decision{Approve: true}))
	allDoneFirstTime(t, r.finish(api.Achieved), 21)

	t.Logf("at most %d trees and %d MiB, the largest %d MiB, under a limit of %d MiB", most.trees, most.bytes/mib, most.largest/mib, 4*each)
	if most.trees > 4 || most.bytes > 4*each*mib {
		t.Error("they took more than the memory of four")
	}
	calls := r.callsOf("cli")
	woken := calls[slices.IndexFunc(calls, func(c rehearsal.Call) bool { return strings.Contains(c.Heard, "Do you remember?") })]
	// Only the CLI's own conversation has the call that it made before it was parked.
	contains(t, string(woken.Body), "Work of "+first+".", `"function_call_output"`)
	if strings.Contains(woken.Heard, "Work of") {
		t.Errorf("it had to be told again: %s", woken.Heard)
	}
}

func TestRealApprovalIsActedOnWhileEverySlotWaitsForThatAgentsMemory(t *testing.T) {
	needs(t, "codex")
	r := newRig(t, "", delegates+completes+`
[[reply]]
after = "org_task"
call = [{ tool = "exec_command", cmd = "touch go" }]
`)
	r.write(r.cli("lead", "codex", "gpt-5.5", "/v1") + program("hog", hog(t, mib, "go")) + `
roles.lead.policy.shell = "ask"
roles.dev.policy.shell = "allow"
limits.max_concurrent = 1
memory.limit = "500MiB"
roles.dev.provider = "hog"
`)
	r.start().await("agent.waiting", `"role":"dev"`, `"for":"memory"`)
	r.poll("it says that it is stuck", func(s api.Status) bool { return strings.Contains(s.Roles[1].Reason, "no agent can finish") })
	ok(t, r.run.Decide(t.Context(), "p1", api.Decision{Approve: true}))
	r.await("agent.parked", `"role":"lead"`)
	allDoneFirstTime(t, r.finish(api.Achieved), 1)
}
