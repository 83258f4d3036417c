//go:build browser

package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const steered = `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_plan_graph", tasks = [
  { name = "greet", title = "Write the greeting", assignee = "dev" },
  { name = "name", title = "Name the release", assignee = "dev", after = ["greet"] },
] }]

[[reply]]
heard = "[task t1]"
call = [
  { tool = "write_file", path = "hello.txt", content = "Dear all,\nhullo.\n" },
  { tool = "edit_file", path = "hello.txt", old = "Dear all,\nhullo.", new = "Dear all,\nhello." },
]

[[reply]]
after = "edit_file"
call = [{ tool = "shell", command = "echo doomed" }]

[[reply]]
heard = "Say something kinder"
call = [{ tool = "shell", command = "cat hello.txt" }]

[[reply]]
heard = "Dear all"
call = [{ tool = "shell", command = "echo first > log.txt; cat log.txt" }]

[[reply]]
heard = "first"
call = [{ tool = "shell", command = "echo second > log.txt; cat log.txt" }]

[[reply]]
role = "dev"
heard = "second"
call = [{ tool = "org_task_done", task = "t1", result = "See hello.txt." }]

[[reply]]
heard = "[task t2]"
call = [{ tool = "ask_human", question = "What is the release called?" }]

[[reply]]
role = "dev"
heard = "Lighthouse"
call = [{ tool = "org_task_done", task = "t2", result = "It is called Lighthouse." }]

[[reply]]
heard = "task t2 done"
call = [{ tool = "org_send", to = "operator", subject = "Ready", message = "Shall I finish?" }, { tool = "org_gate", name = "Publish", description = "Make it public." }]

[[reply]]
role = "lead"
heard = "Please finish"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Lighthouse is out." }]

[[reply]]
say = "Waiting."
`

func TestARunIsWatchedAndSteeredAcrossAKill(t *testing.T) {
	s := newSite(t)
	s.add("team", "goal = \"Greet everyone.\"\npolicy.shell = \"ask\"\n[roles.lead]\n[roles.dev]\n", steered)
	link := s.dashboard("team")
	// The request that keeps a role from being parked is refused once its run is gone.
	b := open(t, link, notRunYet, "status of 409")
	b.see(".empty", "team has not been run yet")
	evaluate[bool](b, "window.neverReloaded = true")

	run := s.run("team")
	b.see(".seat", "dev", "Needs your approval", "t1 Write the greeting")
	b.see(".seat", "lead", "Waiting for tasks")
	b.see(".track path[data-tone=person]")
	b.click(".request textarea")
	b.press("Say something kinder")
	b.click(".request button", "Deny")
	b.see(".request", "cat hello.txt")
	b.click(".request button", "Approve")
	b.see(".request", "echo first", "“Always” covers")
	b.click(".request button", "Approve always")

	// The second echo was not asked about. Half an answer outlives the run's process.
	b.see(".request", "What is the release called?")
	if got := string(must(os.ReadFile(filepath.Join(s.dir, "team", "log.txt")))(t)); got != "second\n" {
		t.Errorf("the commands wrote %q", got)
	}
	b.press("nLight")
	run.kill()
	b.see(".notice", "Paused", "agentrt run")
	b.shot("killed")
	run = s.run("team")
	b.see(".title .pill", "Running")
	b.press("house")
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.see(".tile", "Tasks done", "2 of 2")

	b.view("tasks")
	b.see(".graph path")
	b.click(".task", "Name the release")
	b.see(".detail", "Done", "It is called Lighthouse.")
	b.shot("task")

	b.view("transcripts")
	b.click(".roles a", "dev")
	b.see(".transcript h2", "dev")
	b.see(".diff del", "hullo.")
	b.see(".diff ins", "hello.")
	b.seeNo(".diff del", "Dear all")
	b.see("article", "You deny p1", "Say something kinder")
	b.click(".call summary", "cat hello.txt")
	b.see(".call .output", "Dear all,\nhello.")
	b.await(element("article", "You answer") + `.querySelector(".prose").textContent === "Lighthouse"`)
	b.shot("transcript")

	b.view("inbox")
	b.see(".letter", "lead", "Ready", "Shall I finish?")
	b.see(".request", "gate", "Publish", "Make it public.")
	b.shot("inbox")
	b.click(".controls button", "Pause")
	b.see(".title .pill", "Paused")
	b.click(".request button", "Approve")
	b.see(".empty", "Nothing needs you")
	b.press("mPlease finish")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	b.see(".toast", "Sent to lead")
	b.click(".controls button", "Continue")
	b.see(".title .pill", "Achieved")
	ok(t, run.Wait())

	// The page moves on to a new run, and keeps the last within reach.
	s.run("team")
	b.see(".request", "echo doomed")
	evaluate[bool](b, "Boolean(window.confirm = () => true)")
	b.click(".controls button", "Stop")
	b.see(".notice", "Paused", "agentrt run")
	b.view("runs")
	b.see("tr:first-child", "Paused")
	b.click("tr:nth-child(2) a")
	b.see(".notice", "Achieved", "Lighthouse is out.")
	b.seeNo(".request")
	b.await("window.neverReloaded")
}

func TestADecisionDoesNotReachALaterRun(t *testing.T) {
	s := newSite(t)
	s.add("team", "goal = \"Echo.\"\npolicy.shell = \"ask\"\n[roles.lead]\n", `
[[reply]]
matches = 'Say (\w+)'
call = [{ tool = "shell", command = "echo $1" }]
`)
	first := s.start("run", "team/org.toml", "--task", "Say seen")
	b := open(t, s.dashboard("team"), notRunYet, "status of 409")
	b.see(".request", "p1", "echo seen")

	// Without frames the page stays as it is, like one that has yet to hear of the change.
	evaluate[bool](b, "Boolean(window.requestAnimationFrame = () => 0)")
	first.kill()
	second := s.start("run", "team/org.toml", "--fresh", "--json", "--task", "Say unseen")
	for line := ""; !strings.Contains(line, "request.opened"); {
		line = must(second.stdout.ReadString('\n'))(t)
	}
	evaluate[bool](b, element(".request button", "Approve")+".click(), true")
	b.see(".toast", "another run has begun")
}
