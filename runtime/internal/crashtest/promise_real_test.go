//go:build linux && real

package crashtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"github.com/agentrt/agentrt/internal/promise"
	"github.com/agentrt/agentrt/runtime/internal/realcli"
)

// promisedRoot holds a host's site and a worker's. Stored state has absolute paths in it, so
// it has to be put back where it was written.
const promisedRoot = "/tmp/agentrt-promise-spread"

// In promisedScript each role writes a draft, and asks a question before it hands that in.
const promisedScript = `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_plan_graph", tasks = [
  { name = "a", title = "Sign", assignee = "ann", brief = "In ink." },
  { name = "b", title = "Sign", assignee = "bob" },
  { name = "c", title = "Sign", assignee = "cal" },
] }]
[[reply]]
after = "org_plan_graph"
call = [{ tool = "org_read", id = "t1" }]
[[reply]]
matches = 'task t\d done'
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
[[reply]]
role = "lead"
say = "Good."

[[reply]]
matches = 'Hand in (t\d)'
call = [{ tool = "org_task_done", task = "$1", result = "Done." }]
[[reply]]
role = "ann"
heard = "[task t1]"
call = [{ tool = "shell", command = "echo draft of t1 | tee t1.txt" }]
[[reply]]
matches = '\[task (t\d)\]'
call = [{ tool = "Bash", command = "echo draft of $1 | tee $1.txt" }]
[[reply]]
matches = 'draft of (t\d)'
call = [{ tool = "ask_human", question = "Is $1 good?" }]
[[reply]]
say = "I wait."
`

func TestRealPromisedRunOfCLIsAndAWorkerGoesOn(t *testing.T) {
	if !realcli.Selected("claude") {
		t.Skip("claude is not among the selected runners")
	}
	lock := flock.New(filepath.Dir(promisedRoot), flock.SetFlag(os.O_RDONLY))
	must(t, lock.Lock())
	defer lock.Close()
	for _, release := range promise.Releases(t) {
		if release.Lacks("spread.zip") {
			t.Run("record "+release.Name(), func(t *testing.T) { storeSpread(t, release) })
		}
		t.Run(release.Name(), func(t *testing.T) { continueSpread(t, release) })
	}
}

// newPromisedSpread has an API runner and a CLI on the worker, and a CLI on the host.
func newPromisedSpread(t *testing.T) (s *spread, workers *site) {
	must(t, os.RemoveAll(promisedRoot))
	must(t, os.Mkdir(promisedRoot, 0o700))
	t.Cleanup(func() { _ = os.Remove(promisedRoot) }) // unless it holds evidence
	s, workers = newSpread(t, setting{lease: longLease}, promisedScript, "ann openai", "bob claude", "cal claude"), newSite(t, "")
	for name, site := range map[string]*site{"host": s.site, "worker": workers} {
		root := filepath.Join(promisedRoot, name)
		must(t, os.Rename(site.root, root))
		site.root, site.path = root, realcli.Path(t, "claude")
	}
	must(t, os.WriteFile(s.in("org.toml"), []byte(strings.Replace(s.read("org.toml"), `roles.cal.worker = "big"`, "", 1)), 0o600))
	return s, workers
}

// storeSpread stops a run in which each role has unmerged work and waits for an answer.
func storeSpread(t *testing.T, release promise.Release) {
	s, workers := newPromisedSpread(t)
	s.sh("echo Sign here. >work; git commit -qam Start --amend; git tag -d v1; git reflog expire --expire=now --all; git prune") // it named a temporary folder
	one, h := s.workerAt(workers, "one", s.path), s.start("run")
	for task := range 3 {
		h.says(fmt.Sprintf("Is t%d good?", task+1))
	}
	s.start("stop").expect(0)
	h.expect(3)
	one.signal(syscall.SIGTERM)
	one.expect(0)
	for _, site := range []*site{s.site, workers} {
		for _, dir := range []string{"output", "tmp", "home"} {
			must(t, os.RemoveAll(site.in(dir)))
			must(t, os.Mkdir(site.in(dir), 0o700))
		}
	}
	must(t, filepath.WalkDir(promisedRoot, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() || !strings.Contains(file, "/claude/"):
			return err
		case path.Ext(file) == ".jsonl":
			return keepOnlyMessages(file)
		}
		return os.Remove(file)
	}))
	must(t, release.Pack("spread.zip", promisedRoot))
}

// keepOnlyMessages takes out of a transcript the prompts that are Claude Code's own.
func keepOnlyMessages(file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var kept bytes.Buffer
	var last any
	for line := range bytes.Lines(text) {
		var record map[string]any
		if err := json.Unmarshal(line, &record); err != nil {
			return err
		}
		if record["type"] == "user" || record["type"] == "assistant" {
			record["parentUuid"], last = last, record["uuid"]
			if err := json.NewEncoder(&kept).Encode(record); err != nil {
				return err
			}
		}
	}
	if bytes.Contains(kept.Bytes(), []byte("system-reminder")) {
		return fmt.Errorf("%s has Claude Code's own prompts among its messages", file)
	}
	return os.WriteFile(file, kept.Bytes(), 0o600)
}

func continueSpread(t *testing.T, release promise.Release) {
	s, workers := newPromisedSpread(t)
	must(t, os.RemoveAll(promisedRoot))
	must(t, release.Unpack("spread.zip", promisedRoot))
	must(t, release.Answers("spread-status", []byte(s.start("status", "--json").expect(0)), "today", "hint"))
	must(t, release.Answers("spread-logs", []byte(s.events())))

	// Only the servers' addresses differ.
	org := regexp.MustCompile(`nats://[\d.:]+`).ReplaceAllString(s.read("org.toml"), s.nats.URL)
	org = regexp.MustCompile(`http://[^"]+`).ReplaceAllStringFunc(org, func(url string) string { return s.model.BaseURL(path.Base(url)) })
	must(t, os.WriteFile(s.in("org.toml"), []byte(org), 0o600))
	before := s.status()
	s.billed = before.Spend.Tokens
	for _, question := range before.Pending {
		s.start("answer", question.ID, "Hand in "+regexp.MustCompile(`t\d`).FindString(question.Text)).expect(0)
	}
	s.workerAt(workers, "one", s.path)
	if got := s.judge(s.start("run"), 3); !slices.Equal(got, []string{"draft of t1", "draft of t2", "draft of t3"}) {
		t.Errorf("the work is %q", got)
	}
	if events := s.events(); strings.Contains(s.heard.String(), "This is a new conversation") || strings.Contains(events, "agent.failed") {
		t.Errorf("want every conversation to go on, and no failure:\n%s", events)
	}
}
