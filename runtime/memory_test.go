//go:build linux

package runtime_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
)

const (
	crowd = 16
	// finishesAfterShell has an API role say that its task is done.
	finishesAfterShell = `
[[reply]]
matches = '(?s)task=(t\d+).*exit status 0'
call = [{ tool = "org_task_done", task = "$1", result = "Done." }]
`
	// completesWhenAllDone tries after each task, and is refused until the last.
	completesWhenAllDone = `
[[reply]]
role = "lead"
matches = 'task t\d+ done'
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`
)

// roomy has an API lead, and leaves memory as the only thing to wait for.
var roomy = fmt.Sprintf(`
serve lead anthropic
serve api openai
roles.lead.provider = "lead"
limits.max_concurrent = 50
memory.reserve = "1MiB"
policy.shell = "allow"
policy.sandbox_read = [%q]
`, hogProgram)

// assigns has the lead give one task to each role, all at once.
func assigns(roles ...string) string {
	rule := "[[reply]]\nheard = \"[agentrt goal]\"\n"
	for _, role := range roles {
		rule += fmt.Sprintf("[[reply.call]]\ntool = \"org_task\"\ntitle = \"Work of %s.\"\nassignee = %[1]q\n", role)
	}
	return rule
}

// runsInShell has API roles do their task by a command.
func runsInShell(command []string) string {
	return fmt.Sprintf("[[reply]]\nmatches = '\\[task (t\\d+)\\]'\ncall = [{ tool = \"shell\", command = \"echo task=$1; '%s'\" }]\n",
		strings.Join(command, "' '")) + finishesAfterShell
}

func program(name string, command []string) string {
	list, _ := json.Marshal(command)
	return fmt.Sprintf("providers.%s = { runner = \"command\", command = %s }\n", name, list)
}

// alike returns the ids of so many roles, and the lines that give each these keys.
func alike(n int, keys string) (ids []string, org string) {
	for i := range n {
		ids = append(ids, fmt.Sprint("w", i+1))
		org += fmt.Sprintf("roles.%s = { %s }\n", ids[i], keys)
	}
	return ids, org
}

// letGo ends the hogs that wait for "go".
func (r *rig) letGo() { ok(r.t, os.WriteFile(filepath.Join(r.dir, "go"), nil, 0o600)) }

// poll waits for what no event announces.
func (r *rig) poll(what string, holds func(api.Status) bool) api.Status {
	r.t.Helper()
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		status := must(r.run.Status(r.t.Context()))(r.t)
		if holds(status) {
			return status
		}
		if status.State != api.Running || time.Since(began) > time.Minute {
			r.t.Fatalf("it never came about that %s: %+v\n%s", what, status.Roles, r.journal())
		}
	}
}

func (r *rig) untilHogs(n int) []string {
	r.t.Helper()
	r.poll(fmt.Sprint(n, " hogs had started"), func(api.Status) bool { return len(readHogs(r.dir).started) >= n })
	return readHogs(r.dir).started
}

func allDoneFirstTime(t *testing.T, status api.Status, tasks int) {
	t.Helper()
	if len(status.Tasks) != tasks || slices.ContainsFunc(status.Tasks, func(task api.Task) bool { return task.State != "done" }) {
		t.Errorf("the tasks are %+v", status.Tasks)
	}
	for _, role := range status.Roles {
		if role.Generation != 1 {
			t.Errorf("%s was restarted: %+v", role.ID, role)
		}
	}
}

// sixteenAgents has them share 1 GiB, which org may set as the limit.
func sixteenAgents(t *testing.T, org, keys string) {
	command := hog(t, 200e6, "crowd")
	for _, provider := range []string{"program", "api"} {
		t.Run(provider, func(t *testing.T) {
			ids, roles := alike(crowd, fmt.Sprintf("provider = %q%s", provider, keys))
			r := newRig(t, roomy+org+program("program", command)+roles, assigns(ids...)+runsInShell(command)+completesWhenAllDone)
			watched := watchMemory(t)
			allDoneFirstTime(t, r.start().finish(api.Achieved), crowd)

			record, most := readHogs(r.dir), watched()
			together := slices.Max(record.together)
			t.Logf("at most %d at once, in %d MiB", together, most.bytes/mib)
			if len(record.started) != crowd || record.ended != crowd || together < 3 || together*200e6 > 1<<30 {
				t.Errorf("the agents' record is %+v", record)
			}
			if most.bytes < 3*200e6 || most.bytes > 1<<30 {
				t.Errorf("together they took %d MiB", most.bytes/mib)
			}
		})
	}
}

func TestSixteenAgentsOf200MBShareOneGiB(t *testing.T) {
	sixteenAgents(t, "memory.limit = \"1GiB\"\n", "")
}

func TestAProgramOverItsLimitIsStoppedAloneAndToldWhy(t *testing.T) {
	r := newRig(t, roomy+program("big", hog(t, 200*mib, "never"))+program("small", hog(t, mib, "go"))+`
roles.small.provider = "small"
roles.big = { provider = "big", memory.limit = "150MiB" }
`, assigns("small", "big")+completesWhenAllDone).start()
	r.await("agent.failed", `"role":"big"`, "too much memory", "150 MiB")
	r.poll("big had finished", func(s api.Status) bool { return s.Tasks[1].State == "done" })
	r.letGo()
	if small := r.finish(api.Achieved).Roles[1]; small.Generation != 1 {
		t.Errorf("its neighbour is %+v", small)
	}
	contains(t, r.heardBy("lead"), "I was told", "too much memory", "150 MiB")
}

func TestACommandOverItsLimitIsStoppedAloneAndToldWhy(t *testing.T) {
	r := newRig(t, roomy+program("small", hog(t, mib, "go"))+`
roles.small.provider = "small"
roles.big = { provider = "api", memory.limit = "150MiB" }
`, assigns("small", "big")+runsInShell(hog(t, 200*mib, "never"))+completesWhenAllDone+`
[[reply]]
heard = ["too much memory", "150 MiB"]
call = [{ tool = "org_task_done", task = "t2", result = "It is too big." }]
`).start()
	r.await("tool.ended", `"role":"big"`, `"error":true`, "too much memory", "150 MiB")
	r.letGo()
	allDoneFirstTime(t, r.finish(api.Achieved), 2)
}

func TestAnAgentThatCanNeverFitIsOneErrorWithBothFigures(t *testing.T) {
	r := newRig(t, roomy+program("huge", hog(t, mib, "never"))+`roles.dev = { provider = "huge", memory.expect = "100000GiB" }`, delegates)
	status := r.start().finish(api.Paused)
	said := status.Reason + "\n" + status.Hint
	if !regexp.MustCompile(`^role dev: it needs 100000.0 GiB of memory, and the \w+ allows only [\d.]+ [MG]iB\n[^\n]+memory.expect$`).MatchString(said) {
		t.Errorf("the run says:\n%s", said)
	}
	if n := strings.Count(r.journal(), `"agent.failed"`); n != 1 || len(readHogs(r.dir).started) > 0 {
		t.Errorf("it was tried %d times", n)
	}
}

var needed = regexp.MustCompile(`needs (\d+) MiB`)

func mibNeeded(t *testing.T, reason string) int {
	t.Helper()
	m := needed.FindStringSubmatch(reason)
	if m == nil {
		t.Fatalf("there is no figure in %q", reason)
	}
	return must(strconv.Atoi(m[1]))(t)
}

func TestStatusShowsAWaitAndWaitersAndLaterRunsGoByTheMeasuredSize(t *testing.T) {
	ids, roles := alike(3, `provider = "hog"`)
	r := newRig(t, roomy+"memory.limit = \"600MiB\"\n"+program("hog", hog(t, 400*mib, "go"))+roles, assigns(ids...)+completesWhenAllDone).start()
	if guess := mibNeeded(t, r.await("agent.waiting", `"for":"memory"`)); guess >= 400 {
		t.Fatalf("the first guess is %d MiB, which leaves nothing to learn", guess)
	}
	status := r.poll("one is measured and two wait", func(s api.Status) bool {
		return slices.ContainsFunc(s.Roles, func(r api.Role) bool { return r.Memory >= 400*mib }) &&
			slices.ContainsFunc(s.Roles, func(r api.Role) bool { return r.Place == 2 })
	})
	line := status.Roles[1:]
	slices.SortFunc(line, func(a, b api.Role) int { return a.Place - b.Place })
	if first := line[0]; first.State != "working" || first.Memory > 500*mib {
		t.Errorf("the one that runs is %+v", first)
	}
	for i, reason := range []string{"MiB free under memory.limit", "queued behind " + line[1].ID} {
		role := line[i+1]
		if contains(t, role.Reason, reason); role.State != "waiting" || role.WaitingFor != "memory" || role.Place != i+1 || mibNeeded(t, role.Reason) < 400 {
			t.Errorf("a waiter is %+v", role)
		}
	}
	r.letGo()
	r.finish(api.Achieved)

	// The other two end at once, so what they add to the figure depends on when a sample meets them.
	sizes := regexp.MustCompile(`"memory.measured".*"bytes":(\d+)`).FindAllStringSubmatch(r.journal(), -1)
	if len(sizes) == 0 || must(strconv.Atoi(sizes[0][1]))(t) < 400*mib {
		t.Fatalf("the sizes that it learnt are %q", sizes)
	}
	learnt := must(strconv.Atoi(sizes[len(sizes)-1][1]))(t) * 11 / 10 / mib

	// The later run's programs are small, so its figure can only be from the first.
	r.write(roomy + "memory.limit = \"600MiB\"\n" + program("hog", hog(t, mib, "never")) + roles)
	if expected := mibNeeded(t, r.start().await("agent.waiting", `"for":"memory"`)); expected < learnt-1 || expected > learnt+1 {
		t.Errorf("a later run expects %d MiB, not %d", expected, learnt)
	}
}

func TestTheOperatorIsAnsweredWhileEverySlotWaitsForMemory(t *testing.T) {
	ids, roles := alike(2, `provider = "hog"`)
	org := strings.Replace(roomy, "max_concurrent = 50", "max_concurrent = 2", 1)
	r := newRig(t, org+"memory.limit = \"400MiB\"\n"+program("hog", hog(t, mib, "go"))+roles, assigns(ids...)+completesWhenAllDone+`
[[reply]]
heard = "How goes it?"
say = "Slowly."
`).start()
	r.await("agent.waiting", `"for":"memory"`)
	ok(t, r.console.Send(t.Context(), api.Message{To: "lead", Text: "How goes it?"}))
	r.poll("the lead had heard", func(api.Status) bool { return strings.Contains(r.heardBy("lead"), "How goes it?") })
	if record := readHogs(r.dir); record.ended > 0 {
		t.Errorf("it had to wait for a worker: %+v", record)
	}
	r.letGo()
	r.finish(api.Achieved)
}

func TestTheKernelKillsAWorkerBeforeTheLeadAndEitherBeforeTheHost(t *testing.T) {
	score := func(pid string) int {
		return must(strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile("/proc/" + pid + "/oom_score_adj"))(t)))))(t)
	}
	command := hog(t, mib, "never")
	shell := fmt.Sprintf("[[reply.call]]\ntool = \"shell\"\ncommand = \"'%s'\"\n", strings.Join(command, "' '"))
	lead := score(newRig(t, roomy, "[[reply]]\n"+shell).start().untilHogs(1)[0])
	r := newRig(t, roomy+program("hog", command)+"roles.a.provider = \"hog\"\nroles.b.provider = \"api\"\n", assigns("a", "b")+runsInShell(command))
	for _, pid := range r.start().untilHogs(2) {
		worker, host := score(pid), score("self")
		// A host that is itself nearly first to go leaves no room above it.
		if t.Logf("worker %d, lead %d, host %d", worker, lead, host); worker < lead || lead < host || lead < 1000 && (worker == lead || lead == host) {
			t.Error("they are out of order")
		}
	}
}

func TestAnAgentThatTheOperatorWritesToGoesFirst(t *testing.T) {
	ids, roles := alike(4, `provider = "hog"`)
	r := newRig(t, roomy+"memory.limit = \"400MiB\"\n"+program("hog", hog(t, mib, "never"))+roles, assigns(ids[:3]...)).start()
	last := -1
	r.poll("two wait", func(s api.Status) bool {
		last = slices.IndexFunc(s.Roles, func(r api.Role) bool { return r.Place == 2 })
		return last > 0
	})
	ok(t, r.console.Send(t.Context(), api.Message{To: strings.ToUpper(ids[last-1]), Text: "Hurry."}))
	r.poll("it is first", func(s api.Status) bool { return s.Roles[last].Place == 1 })
	ok(t, r.console.Send(t.Context(), api.Message{To: ids[3], Text: "Wake up."}))
	if s := r.poll("one that was parked waits", func(s api.Status) bool { return s.Roles[4].Place > 0 }); s.Roles[4].Place != 2 {
		t.Errorf("it is in place %d", s.Roles[4].Place)
	}
}

func TestAnOutsideServerCountsTowardTheLimitAndKeepsNoGuessOut(t *testing.T) {
	ids, roles := alike(2, `provider = "hog"`)
	org := roomy + stdioTracker(t) + "roles.lead.tools = [\"mcp:tracker\"]\nmemory.limit = \"300MiB\"\n"
	r := newRig(t, org+program("hog", hog(t, mib, "go"))+roles, assigns(ids...)+completesWhenAllDone).start()
	r.poll("a waiter's guess is what the server leaves", func(s api.Status) bool {
		return slices.ContainsFunc(s.Roles, func(r api.Role) bool { return r.Place == 1 && mibNeeded(t, r.Reason) < 300 })
	})
	r.letGo()
	allDoneFirstTime(t, r.finish(api.Achieved), 2)
}

func TestOnAMachineWithLessFreeThanTheReserveAgentsRunOneAtATime(t *testing.T) {
	command := hog(t, mib, ".")
	org := strings.Replace(roomy, `"1MiB"`, `"100000GiB"`, 1) + program("hog", command) + `
roles.a.provider = "hog"
roles.b.provider = "api"
roles.c.provider = "hog"
roles.d.provider = "api"
`
	r := newRig(t, org, assigns("a", "b", "c", "d")+runsInShell(command)+completesWhenAllDone)
	allDoneFirstTime(t, r.start().finish(api.Achieved), 4)
	if record := readHogs(r.dir); record.ended != 4 || slices.Max(record.together) != 1 {
		t.Errorf("the agents' record is %+v", record)
	}
}

// samples reports whether this process reads as much as a sample does, in more than
// the time between two.
func samples(t *testing.T) bool {
	read := func() int { return procField(append([]byte("\n"), must(os.ReadFile("/proc/self/io"))(t)...), "rchar") }
	before := read()
	time.Sleep(1200 * time.Millisecond)
	return read()-before >= len(must(os.ReadFile("/proc/meminfo"))(t))
}

func TestAnOrgSamplesOnlyWhileItHasChildren(t *testing.T) {
	r := newRig(t, roomy+program("hog", hog(t, mib, "go"))+`
roles.dev.provider = "hog"
roles.guard = { provider = "api", policy.shell = "ask" }
`, assigns("guard", "dev")+asks).start()
	r.untilHogs(1)
	r.poll("it samples", func(api.Status) bool { return samples(t) })
	r.letGo()
	r.await("agent.parked", `"role":"dev"`)
	r.poll("it samples nothing", func(api.Status) bool { return !samples(t) })
}
