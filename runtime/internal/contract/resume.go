package contract

import (
	"cmp"
	"os/exec"
	"slices"
	"strconv"

	"github.com/agentrt/agentrt/hostabi"
)

// kill ends the agent with no chance to save anything.
func (t *trial) kill() {
	if t.session == nil {
		return
	}
	if pids := slices.DeleteFunc(t.pids("programs"), func(pid int) bool { return !alive(pid) }); len(pids) > 0 {
		// The whole group, since the program may only be a loader for another.
		group := strconv.Itoa(-pids[len(pids)-1])
		check(exec.CommandContext(t.ctx, "/bin/sh", "-c", "kill -s KILL -- "+group).Run())
	} else {
		t.session.Close(true)
	}
}

func resumesAfterKill(t *trial) {
	t.script(second, calls("hold-on", t.Shell(holdCommand)), first)
	t.ask(firstPrompt, firstAnswer)
	u := t.begin("hold-on")
	u.awaitHold()
	t.kill()
	if t.isAPI() {
		t.awaitEnd()
	} else {
		u.requireFailure(hostabi.FailCrash)
		t.close()
	}

	u = t.ask(secondPrompt, secondAnswer)
	t.requireMemory()
	require(holds(t.lastCall(), instructions), "the instructions are missing from the resumed session")
	require(t.toolless() || len(reports[hostabi.Text](u.inputs())) == 1, "the resumed session repeats earlier text: %q", u.said())
	require(len(t.pids("holders")) == 1, "the command of unknown outcome was run again")
}

func reportsLostConversation(t *trial) {
	t.script(first)
	if !t.remembers() {
		u := t.ask(firstPrompt, firstAnswer)
		require(len(reports[hostabi.ResumeToken](u.inputs())) == 0,
			"the runner gives a resume token, but its manifest lacks the feature %q", hostabi.FeatureResume)
		return
	}
	t.core.token = cmp.Or(t.LostToken, "0198c0de-0000-4000-8000-00000000dead")
	_, fail := t.begin(firstPrompt).outcome()
	require(fail != nil && fail.Class == hostabi.FailConversationLost, "want the failure %q, got %+v", hostabi.FailConversationLost, fail)
}
