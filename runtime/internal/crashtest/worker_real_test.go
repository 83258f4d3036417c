//go:build linux && real

package crashtest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/cluster/natstest"
	"github.com/agentrt/agentrt/runtime/internal/realcli"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// work signs a task's file with its worker's name, and then waits until that worker is
// let go on. So the file tells which tries at the task were kept.
const work = `worker=${PWD#*/workers/}; worker=${worker%%%%/*}
echo $worker $(cat built 2>/dev/null) >>$1.txt
echo $1 >>%[1]s/begun.$worker
until [ -e %[1]s/go.$worker ]; do sleep 0.2; done
git add $1.txt && git commit -qm "Signed by $worker" && echo finished $1
`

// In spreadScript ann and bob work on workers, and start again whenever they are unsure.
// It takes the calls that give them their tasks.
const spreadScript = `
[[reply]]
heard = "[agentrt goal]"
call = [%s]
[[reply]]
matches = 'task t\d done'
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
[[reply]]
role = "lead"
say = "Good."

[[reply]]
matches = 'finished (t\d)'
call = [{ tool = "org_task_done", task = "$1", result = "Done." }]
[[reply]]
after = "org_task_done"
say = "Done."
[[reply]]
role = "ann"
call = [{ tool = "shell", command = "sh work t1" }]
[[reply]]
call = [{ tool = "shell", command = "sh work t2" }]
`

// A spread is an org whose roles work on workers, with a server of its own.
type spread struct {
	*site
	nats  *natstest.Server
	model *rehearsal.Server
	// signs is a folder that all roles can write.
	signs string

	mu     sync.Mutex
	billed int64
	heard  strings.Builder
}

// A setting is what an org has beside its roles.
type setting struct {
	lease string
	// thorough adds the sandbox, copy, setup and check, which take most of a test's time.
	thorough bool
}

// A lease is short where the test waits for it to run out.
const shortLease, longLease = "8s", "30s"

// assigning returns spreadScript for roles that get one task each.
func assigning(roles ...string) string {
	var calls []string
	for _, role := range roles {
		calls = append(calls, fmt.Sprintf(`{ tool = "org_task", title = "Sign", assignee = %q }`, role))
	}
	return fmt.Sprintf(spreadScript, strings.Join(calls, ", "))
}

// newSpread takes each remote role with its runner, as "ann openai".
func newSpread(t *testing.T, with setting, replies string, roles ...string) *spread {
	s := &spread{nats: natstest.Start(t), signs: t.TempDir()}
	script, err := rehearsal.Parse("script.toml", []byte(replies))
	must(t, err)
	s.model, err = rehearsal.Start(script, rehearsal.Observe(func(c rehearsal.Call) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.billed += c.Usage.Input + c.Usage.CacheWrite + c.Usage.Output
		s.heard.WriteString(c.Heard + "\n")
	}))
	must(t, err)
	t.Cleanup(func() { must(t, s.model.Close()) })
	org := fmt.Sprintf(`name = "spread"
goal = "Sign it."
budget.tokens = 1_000_000
policy.shell = "allow"
memory = { reserve = "0B" }
cluster = { nats = %q, lease = %q }
workspace.path = "workspace"
workspace.mode = "worktree"
`, s.nats.URL, with.lease)
	if with.thorough {
		org += fmt.Sprintf(`policy.sandbox_write = [%q]
workspace.copy = [".env"]
workspace.setup = "cp .env built"
workspace.check = "test -e built"
`, s.signs)
	} else {
		org += "policy.sandbox = \"off\"\n"
	}
	for i, seat := range append([]string{"lead openai"}, roles...) {
		role, runner, _ := strings.Cut(seat, " ")
		org += fmt.Sprintf("providers.%s = { runner = %q, base_url = %q, model = \"claude-sonnet-4-6\", api_key_env = \"MODEL_KEY\" }\nroles.%[1]s.provider = %[1]q\n",
			role, runner, s.model.BaseURL(role))
		if i > 0 {
			org += fmt.Sprintf("roles.%s.worker = \"big\"\n", role)
		}
	}
	s.site = newSite(t, org)
	must(t, os.WriteFile(s.in("workspace", "work"), fmt.Appendf(nil, work, s.signs), 0o600))
	s.sh(`git init -q -b main; git config user.name User; git config user.email user@example.com
git add -A; git commit -q -m Start; git tag -a -m First v1; echo set-up >.env`)
	return s
}

// A worker has a site of its own, with no org file and no key. It spells its label in another
// letter case than the org does.
type worker struct {
	*host
	spread *spread
	name   string
}

func (s *spread) worker(name, path string, flags ...string) worker {
	return s.workerAt(newSite(s.t, ""), name, path, flags...)
}

func (s *spread) workerAt(own *site, name, path string, flags ...string) worker {
	own.key, own.path = "", path
	h := own.start(append([]string{"worker", "--nats", s.nats.URL, "--label", "BIG", "--name", name, "--memory-reserve", "0B"}, flags...)...)
	s.t.Cleanup(func() { h.kill() })
	w := worker{h, s, name}
	w.says("takes roles")
	return w
}

func (h *host) says(text string) {
	h.site.t.Helper()
	said := func() bool { return strings.Contains(h.site.read(h.output), text) }
	if h.until(text, func() bool { time.Sleep(20 * time.Millisecond); return said() }); !said() {
		h.site.t.Fatalf("it ended without saying %q:\n%s", text, h.site.read(h.output))
	}
}

// hasBegun waits until it has begun a try at each of the tasks.
func (w worker) hasBegun(tasks ...string) {
	w.site.t.Helper()
	w.until("work on "+w.name, func() bool {
		time.Sleep(20 * time.Millisecond)
		begun, _ := os.ReadFile(filepath.Join(w.spread.signs, "begun."+w.name))
		return !slices.ContainsFunc(tasks, func(task string) bool {
			before, after, found := bytes.Cut(begun, []byte(task))
			begun = slices.Concat(before, after)
			return !found
		})
	})
}

func (w worker) goOn() {
	must(w.site.t, os.WriteFile(filepath.Join(w.spread.signs, "go."+w.name), nil, 0o600))
}

// judge checks a run that has been achieved, and returns the lines of its tasks' files.
func (s *spread) judge(h *host, tasks int) []string {
	s.t.Helper()
	h.expect(0)
	status := s.status()
	show := "git fsck --strict --no-dangling; git show"
	for n := 1; n <= tasks; n++ {
		show += fmt.Sprintf(" %s:t%d.txt", status.Result.Branch, n)
		merges := s.sh(fmt.Sprintf("git rev-list --count --grep='Agentrt-Task: t%d' %s", n, status.Result.Branch))
		if task := status.Tasks[n-1]; merges != "1" || task.State != "done" {
			s.t.Errorf("task t%d is %s, and was merged %s times", n, task.State, merges)
		}
	}
	if done := strings.Count(s.events(), `"type":"task.done"`); done != tasks || len(status.Result.Kept) > 0 {
		s.t.Errorf("%d tasks were done, and %v was kept", done, status.Result.Kept)
	}
	if files := status.Result.Files; slices.Contains(files, "built") || slices.Contains(files, ".env") {
		s.t.Errorf("what was set up is among %v", files)
	}
	s.checkSpend(status)
	return strings.Split(s.sh(show), "\n")
}

func (s *spread) checkSpend(status api.Status) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if charged := status.Spend.Tokens; s.billed == 0 || s.billed > charged || charged > *status.Budget.Tokens {
		s.t.Errorf("the server billed %d and the host charged %d, of a budget of %d", s.billed, charged, *status.Budget.Tokens)
	}
}

func (s *spread) events() string { return s.start("logs", "--json").expect(0) }

func (s *spread) wasTold(texts ...string) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, text := range texts {
		if !strings.Contains(s.heard.String(), text) {
			s.t.Errorf("no model heard %q", text)
		}
	}
}

func TestRealWorkersAreFrozenPastTheLeaseAndKilledAndTheirRolesGoOnElsewhere(t *testing.T) {
	t.Parallel()
	s := newSpread(t, setting{lease: shortLease}, assigning("ann", "bob"), "ann openai", "bob anthropic")
	one, h := s.worker("one", s.path), s.start("run")
	one.hasBegun("t1", "t2")
	one.signal(syscall.SIGSTOP)
	two := s.worker("two", s.path)
	two.hasBegun("t1", "t2")

	// Its commands finish, so it wakes with results in hand.
	one.goOn()
	one.until("its commands to end", func() bool {
		time.Sleep(200 * time.Millisecond)
		return len(one.site.processes()) == 1
	})
	one.signal(syscall.SIGCONT)
	one.says("ann of spread is stopped, because the lease was lost")
	one.says("bob of spread is stopped, because the lease was lost")
	one.signal(syscall.SIGTERM)
	one.expect(0)

	two.kill()
	h.says("its worker two was lost")
	h.says(`no worker has the label "big"`)
	if events := s.events(); strings.Contains(events, "finished t") {
		t.Errorf("a late result was taken:\n%s", events)
	}
	s.worker("three", s.path).goOn()
	// On a loaded machine a try can last long enough to be saved.
	if got := strings.Join(s.judge(h, 2), " ") + " "; !regexp.MustCompile(`^((one |two )*(three )+){2}$`).MatchString(got) {
		t.Errorf("the merged work is signed %q", got)
	}
	s.wasTold("its worker one was lost", "Any later changes to its files are lost")
	status := s.status()
	if log := s.sh("git log " + status.Result.Branch); strings.Contains(log, "Signed by one") || !strings.Contains(log, "Signed by three") {
		t.Errorf("want the last worker's commits alone:\n%s", log)
	}
	if ann := status.Roles[1]; ann.Generation < 3 || ann.Worker != "three" {
		t.Errorf("ann ends in generation %d, on worker %s", ann.Generation, ann.Worker)
	}
}

func TestRealHostIsKilledAndNATSRestartsAndTheWorkerLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSpread(t, setting{lease: longLease}, assigning("ann"), "ann openai")
	one, h := s.worker("one", s.path), s.start("run")
	one.hasBegun("t1")
	h.kill()
	h = s.start("run")
	one.hasBegun("t1", "t1")

	s.nats.Kill()
	one.goOn()
	one.says("the NATS server at " + s.nats.URL + " cannot be reached")
	s.nats.Resume()
	one.says("the NATS server is back")
	h.says(" hands in ")
	s.nats.Restart()
	// The first try had never reached the host.
	if got := s.judge(h, 1); !slices.Equal(got, []string{"one", "one"}) || strings.Contains(s.events(), "agent.failed") {
		t.Errorf("the work is signed %q, after:\n%s", got, s.read(h.output))
	}
}

func TestRealWorkersRefuseWhatIsNotAllowedAndDrain(t *testing.T) {
	t.Parallel()
	s := newSpread(t, setting{lease: longLease}, assigning("ann", "bob"), "ann openai", "bob anthropic")
	picky, strict := s.worker("picky", s.path, "--org", "other"), s.worker("strict", s.path, "--program", "claude")
	h := s.start("run")
	h.says(`worker picky refuses: it does not serve the org "spread"`)
	h.says("worker strict refuses: it runs no shell command")
	s.start("status").expect(0, "waiting for a worker")
	for _, w := range []worker{picky, strict} {
		w.signal(syscall.SIGTERM)
		w.expect(0)
	}

	one := s.worker("one", s.path, "--capacity", "1", "--org", "spread", "--program", "shell")
	one.hasBegun("t")
	h.says(`no worker with the label "big" has room`)
	one.signal(syscall.SIGTERM)
	one.says("to finish their turns")
	one.goOn()
	one.expect(0, "leaves")
	s.worker("two", s.path).goOn()
	got := s.judge(h, 2)
	if slices.Sort(got); !slices.Equal(got, []string{"one", "two"}) || strings.Contains(s.events(), "agent.failed") {
		t.Errorf("the work is signed %q, after:\n%s", got, s.read(h.output))
	}
}

func TestRealClaudeCodeOnAWorkerKeepsToTheBudgetAndMovesWithABriefing(t *testing.T) {
	t.Parallel()
	if !realcli.Selected("claude") {
		t.Skip("claude is not among the selected runners")
	}
	s := newSpread(t, setting{longLease, true}, `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_task", title = "Sign", assignee = "bob" }]
[[reply]]
heard = "task t1 done"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
[[reply]]
role = "lead"
say = "Good."

[[reply]]
heard = "This is a new conversation"
call = [{ tool = "Bash", command = "sh work t1" }]
[[reply]]
heard = "finished t1"
call = [{ tool = "org_task_done", task = "t1", result = "Done." }]
[[reply]]
after = "org_task_done"
say = "Done."
[[reply]]
heard = "[task t1]"
call = [{ tool = "Bash", command = "echo first >t1.txt; env | sed s/sk-/SK-/ >env.txt" }]
[[reply]]
after = "Bash"
call = [{ tool = "Bash", command = "echo more" }]
usage = { input = 10_000, output = 1000 }
`, "bob claude")
	path := realcli.Path(t, "claude") // which the host goes without
	ample := s.read("org.toml")
	must(t, os.WriteFile(s.in("org.toml"), []byte(strings.Replace(ample, "1_000_000", "120_000", 1)), 0o600))
	one := s.worker("one", path)
	s.start("run").expect(3, "the run's budget")
	s.checkSpend(s.status())
	one.kill()

	must(t, os.WriteFile(s.in("org.toml"), []byte(ample), 0o600))
	s.worker("two", path).goOn()
	if got := s.judge(s.start("run"), 1); !slices.Equal(got, []string{"first", "two set-up"}) {
		t.Errorf("the work is %q", got)
	}
	if env := s.sh("git show " + s.status().Result.Branch + ":env.txt"); strings.Contains(env, strings.TrimPrefix(s.key, "sk-")) {
		t.Errorf("the worker had the key:\n%s", env)
	}
	if events := s.events(); !strings.Contains(events, "on another machine") || strings.Contains(events, "agent.failed") {
		t.Errorf("want a fresh conversation and no failure:\n%s", events)
	}
}

func TestRealSubAgentWorksOnItsRolesWorkerAndALongResultFollows(t *testing.T) {
	t.Parallel()
	s := newSpread(t, setting{lease: longLease}, fmt.Sprintf(`
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_task", title = "Sign", assignee = "ann" }]
[[reply]]
heard = "task t1 done"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
[[reply]]
heard = "[task t1]"
call = [{ tool = "spawn_agents", tasks = [{ title = "Help", brief = "Write a line." }] }]
[[reply]]
matches = '(/\S+/handouts/\S+\.txt)'
call = [{ tool = "shell", command = "wc -c <$1 >>t1.txt" }]
[[reply]]
heard = "Write a line."
call = [{ tool = "write_file", path = "t1.txt", content = "by the sub-agent\n" }]
[[reply]]
after = "write_file"
say = %q
[[reply]]
after = "shell"
call = [{ tool = "org_task_done", task = "t1", result = "Done." }]
`, strings.Repeat("x", 60_000)), "ann openai")
	must(t, os.WriteFile(s.in("org.toml"), []byte(s.read("org.toml")+`roles.ann.tools = ["subagents"]`), 0o600))
	s.worker("one", s.path, "--capacity", "1")
	if got := s.judge(s.start("run"), 1); !slices.Equal(got, []string{"by the sub-agent", "60000"}) {
		t.Errorf("the work is %q", got)
	}
}

func TestRealLeadOnAWorkerReadsUnmergedWorkInAFollowUpAndDoctorTriesTheServer(t *testing.T) {
	t.Parallel()
	s := newSpread(t, setting{lease: longLease}, `
[[reply]]
matches = 'but lie in (\S+)'
call = [{ tool = "shell", command = "cat $1/unmerged-1.patch" }]
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "write_file", path = "draft.txt", content = "half done\n" }]
[[reply]]
after = "write_file"
call = [{ tool = "org_complete", outcome = "failed", summary = "No time." }]
[[reply]]
after = "shell"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Read." }]
`)
	must(t, os.WriteFile(s.in("org.toml"), []byte(s.read("org.toml")+`roles.lead.worker = "big"`), 0o600))
	s.worker("one", s.path)
	s.start("doctor").expect(0, "NATS server "+s.nats.URL+": ready")
	s.start("run").expect(1)
	s.start("run", "--from", "last", "--task", "Finish it.").expect(0)
	s.wasTold("+half done")
	s.nats.Stop()
	s.start("doctor").expect(2, "cannot be reached")
}
