//go:build linux

package crashtest

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

func TestTwoRunsAtOnceMakeOne(t *testing.T) {
	t.Parallel()
	tr := newTrial(t)
	// The first pair races to create the store, and the second to recover it.
	for range 2 {
		call := tr.model.callCount() + 1
		release := tr.model.holdFrom(call)
		winner, loser := tr.run(), tr.start("run")
		if loser.until("refusal", winner.gone); winner.gone() {
			winner, loser = loser, winner
		}
		loser.expect(2, "already running in another process", "agentrt status")
		winner.until("model call", func() bool { return tr.model.callCount() >= call })
		winner.kill()
		release()
	}
	tr.finish()
}

// suspend stops a host for longer than limit, and calls meanwhile once it has.
func (h *host) suspend(limit time.Duration, meanwhile func()) {
	h.signal(syscall.SIGSTOP)
	meanwhile()
	time.Sleep(limit + limit/4)
	h.signal(syscall.SIGCONT)
}

func TestSuspendedHostReportsNoStall(t *testing.T) {
	t.Parallel()
	const stall = 6 * time.Second
	tr := newTrial(t, fmt.Sprintf("stall = %q", stall))
	h, release := tr.runUntil(1)
	h.suspend(stall, func() {})
	// The host is awake again, and the model still silent.
	tr.status()
	release()
	h.expect(0)
	tr.judge()
	if events := tr.start("logs", "--json").expect(0); strings.Contains(events, "agent.failed") {
		t.Error("an agent failed")
	}
}

func TestCommandThatEndsWhileTheHostIsSuspendedKeepsItsResult(t *testing.T) {
	t.Parallel()
	runSlowCommand(t, func(h *host, limit time.Duration, end func()) { h.suspend(limit, end) })
}

func TestSuspensionDoesNotUseUpACommandsTime(t *testing.T) {
	t.Parallel()
	runSlowCommand(t, func(h *host, limit time.Duration, end func()) {
		h.suspend(limit, func() {})
		h.site.start("status").expect(0) // by its answer the host has met its overdue timers
		end()
	})
}

// runSlowCommand expects a command to succeed, though it lasts until meanwhile ends it.
func runSlowCommand(t *testing.T, meanwhile func(h *host, limit time.Duration, end func())) {
	const limit = 4 * time.Second
	s, calls := newSolo(t, "openai", `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "shell", command = "echo begun >>marks; until [ -e go ]; do sleep 0.02; done" }]
`, fmt.Sprintf("tool_stall = %q", limit))
	h := s.start("run")
	h.until("command", func() bool { return s.read("workspace", "marks") != "" })
	meanwhile(h, limit, func() { must(t, os.WriteFile(s.in("workspace", "go"), nil, 0o600)) })
	h.expect(0)
	<-calls // with the goal
	if heard := (<-calls).Heard; heard != "[exit status 0]" {
		t.Errorf("the command's result is %q", heard)
	}
}

// newSolo makes an org of one lead, who follows a script and then ends the run. It
// takes further lines for [limits], and returns the calls as they begin.
func newSolo(t *testing.T, runner, replies string, limits ...string) (*site, chan rehearsal.Call) {
	script, err := rehearsal.Parse("script.toml", []byte(replies+`
[[reply]]
heard = "The run ends as achieved"
say = "Goodbye."

[[reply]]
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`))
	must(t, err)
	calls := make(chan rehearsal.Call, 1000)
	server, err := rehearsal.Start(script, rehearsal.ObserveStart(func(c rehearsal.Call) { calls <- c }))
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return newSite(t, fmt.Sprintf(`goal = "Run the command."
provider = "model"
workspace = { path = "workspace" }
policy = { shell = "allow" }
providers.model = { runner = %q, base_url = %q, model = "claude-sonnet-4-6", api_key_env = "MODEL_KEY" }
[roles.lead]
[limits]
%s`, runner, server.BaseURL("lead"), strings.Join(limits, "\n"))), calls
}
