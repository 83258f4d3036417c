//go:build linux

package crashtest

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// In mergeScript ann and bob rewrite the same line, and cyd breaks the check. It takes
// the name of bob's shell tool.
const mergeScript = `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_plan_graph", tasks = [
  { name = "a", title = "Sign as ann", assignee = "ann" },
  { name = "b", title = "Sign as bob", assignee = "bob" },
  { name = "c", title = "Add a part", assignee = "cyd" },
  { name = "d", title = "Sum up", assignee = "lead", after = ["a", "b", "c"] },
] }]
[[reply]]
heard = "[task t4]"
call = [{ tool = "shell", command = "cat signed part >summary" }]
[[reply]]
role = "lead"
after = "shell"
call = [{ tool = "org_task_done", task = "t4", result = "Done." }]
[[reply]]
role = "lead"
after = "org_task_done"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]

[[reply]]
role = "ann"
heard = "It conflicts with work"
call = [{ tool = "write_file", path = "signed", content = "ann and bob\n" }]
[[reply]]
role = "bob"
heard = "It conflicts with work"
call = [{ tool = %[1]q, command = "echo ann and bob >signed" }]
[[reply]]
role = "cyd"
heard = "part:broken"
call = [{ tool = "write_file", path = "part", content = "whole\n" }]

[[reply]]
heard = "[task t1]"
call = [{ tool = "write_file", path = "signed", content = "ann\n" }]
[[reply]]
heard = "[task t2]"
call = [{ tool = %[1]q, command = "echo bob >signed" }]
[[reply]]
heard = "[task t3]"
call = [{ tool = "write_file", path = "part", content = "broken\n" }]

[[reply]]
role = "ann"
after = "write_file"
call = [{ tool = "org_task_done", task = "t1", result = "Done." }]
[[reply]]
role = "bob"
after = %[1]q
call = [{ tool = "org_task_done", task = "t2", result = "Done." }]
[[reply]]
role = "cyd"
after = "write_file"
call = [{ tool = "org_task_done", task = "t3", result = "Done." }]

# A CLI that is killed in mid-turn may not know what it was at.
[[reply]]
role = "bob"
heard = "Your last turn was cut off"
call = [{ tool = "org_task_done", task = "t2", result = "Done." }]
`

// trappedGit hangs just after the subcommand that the file beside it names.
const trappedGit = `#!/bin/sh
read -r trap <"$0.trap"
[ "$1" = "$trap" ] || exec %[1]q "$@"
%[1]q "$@"
exec sleep 600
`

// sh runs a command line in the user's checkout.
func (s *site) sh(line string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "sh", "-ec", line)
	cmd.Dir, cmd.Env = s.in("workspace"), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.in("home")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return strings.TrimSpace(string(out))
}

// mendTogether has three roles send back and mend their work, with bob on a runner of
// the caller's choice. The host is killed just after each of the git subcommands.
func mendTogether(t *testing.T, path, runner, shellTool string, kills ...string) {
	script, err := rehearsal.Parse("script.toml", fmt.Appendf(nil, mergeScript, shellTool))
	must(t, err)
	model, err := rehearsal.Start(script)
	must(t, err)
	t.Cleanup(func() { must(t, model.Close()) })
	org := `goal = "Sign it."
policy = { shell = "allow" }
memory = { reserve = "0B" }
workspace = { path = "workspace", mode = "worktree", check = "until [ -e go ]; do sleep 0.2; done; ! grep -H broken part" }
`
	for _, seat := range [][2]string{{"lead", "openai"}, {"ann", "anthropic"}, {"bob", runner}, {"cyd", "openai"}} {
		org += fmt.Sprintf("providers.%s = { runner = %q, base_url = %q, model = \"claude-sonnet-4-6\", api_key_env = \"MODEL_KEY\" }\nroles.%[1]s.provider = %[1]q\n",
			seat[0], seat[1], model.BaseURL(seat[0]))
	}
	s := newSite(t, org)
	git, err := exec.LookPath("git")
	must(t, err)
	s.path = s.in("bin") + ":" + path
	trap := func(subcommand string) {
		must(t, os.WriteFile(s.in("bin", "git.trap"), []byte(subcommand+"\n"), 0o600))
	}
	must(t, os.Mkdir(s.in("bin"), 0o700))
	must(t, os.WriteFile(s.in("bin", "git"), fmt.Appendf(nil, trappedGit, git), 0o700))
	trap("")

	s.sh(`git init -q -b main; git config user.name User; git config user.email user@example.com
echo go >.gitignore; echo nobody >signed; echo none >part; git add -A; git commit -q -m Start
echo staged >part; git add part; echo edited >signed; echo new >untracked`)
	const checkout = "git symbolic-ref HEAD; git rev-parse HEAD; cksum .git/index .git/config *"
	before := s.sh(checkout)

	// No check ends until all three have handed in work that began from the same commit.
	h := s.start("run")
	h.until("three checks", func() bool { return strings.Count(s.read(h.output), " hands in ") == 3 })
	trees, err := filepath.Glob(s.in("state", "orgs", "*", "runs", "*", "trees"))
	if err != nil || len(trees) != 1 {
		t.Fatalf("the trees are in %v (%v):\n%s", trees, err, s.read(h.output))
	}
	for i, subcommand := range append(kills, "") {
		if trap(subcommand); i == 0 {
			must(t, os.WriteFile(filepath.Join(trees[0], "merge", "go"), nil, 0o600))
		} else {
			h = s.start("run")
		}
		if subcommand != "" {
			h.until("git "+subcommand, func() bool {
				time.Sleep(100 * time.Millisecond) // each look reads the whole process table
				return slices.Contains(slices.Collect(maps.Values(s.processes())), "sleep 600 ")
			})
			if h.gone() {
				t.Fatalf("the run ended before git %s:\n%s", subcommand, s.read(h.output))
			}
			h.kill()
		}
	}
	h.expect(0, "3 files changed", "merge agentrt/")

	result := s.status().Result
	if got := s.sh("git show " + result.Branch + ":summary; git rev-list --count main.." + result.Branch); got != "ann and bob\nwhole\n4" {
		t.Errorf("the branch has this summary and number of commits:\n%s", got)
	}
	if got := s.sh("git fsck --strict --no-dangling; git branch --format='%(refname:short)'"); got != result.Branch+"\nmain" || len(result.Kept) > 0 {
		t.Errorf("the branches are %q, and %v was kept", got, result.Kept)
	}
	if after := s.sh(checkout); after != before {
		t.Errorf("the user's checkout was\n%s\nand is\n%s", before, after)
	}
	if left, _ := os.ReadDir(trees[0]); len(left) > 0 {
		t.Errorf("the trees %v are left", left)
	}
	events := s.start("logs", "--json").expect(0)
	for _, outcome := range []string{"failed", "conflicted"} {
		if !strings.Contains(events, `"outcome":"`+outcome+`"`) {
			t.Errorf("no check %s", outcome)
		}
	}
	if !strings.Contains(events, `"paths":["signed"]`) {
		t.Error("the conflict came without its path")
	}
}

func TestThreeRolesEndWithOneGreenBranchAcrossKillsInAMerge(t *testing.T) {
	t.Parallel()
	// The branch has advanced and the run does not know; then a tree is half merged.
	mendTogether(t, os.Getenv("PATH"), "openai", "shell", "update-ref", "merge")
}
