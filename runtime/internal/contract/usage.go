package contract

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// leeway is the factor by which an estimate may be off.
const leeway = 3

func total(u rehearsal.Usage) int64 { return u.Input + u.CacheRead + u.CacheWrite + u.Output }

// countsUsage spends in each way that has tripped a runner up: a later turn, a
// turn of several calls, and sessions that follow a clean exit and a kill.
func countsUsage(t *trial) {
	t.countsBytes = !t.runner.Has(hostabi.FeatureUsage)
	t.script(says("third-question", "third-answer"), second, says(greeting, "it-ran"), calls("run-it", t.Shell(greetCommand)), first)
	t.ask(firstPrompt, firstAnswer)
	t.ask("run-it", "it-ran")
	t.close()
	t.requireUsage("the first session")

	t.ask(secondPrompt, secondAnswer)
	if t.kill(); t.session != nil {
		t.session.Close(true)
		t.awaitEnd()
	}
	t.ask("third-question", "third-answer")
	t.close()
	t.requireUsage("two more sessions")
}

func (t *trial) requireUsage(after string) {
	var sum rehearsal.Usage
	var estimated bool
	for _, u := range reports[hostabi.Usage](t.core.inputs.all()) {
		sum.Input += u.Input
		sum.CacheRead += u.CacheRead
		sum.CacheWrite += u.CacheWrite
		sum.Output += u.Output
		estimated = estimated || u.Estimated
	}
	want := t.model.Usage()
	if !t.runner.Has(hostabi.FeatureUsage) {
		// A program that only the user can name may call no model at all.
		free := t.toolless() && t.runner.Grants.Programs[0].Name == "" && sum == rehearsal.Usage{}
		require(free || estimated && sum.Input > 0 && sum.Output > 0,
			"without the feature %q, usage must be a marked estimate; after %s it is %+v, marked: %t", hostabi.FeatureUsage, after, sum, estimated)
		require(t.HidesCalls || total(want) <= leeway*total(sum) && total(sum) <= leeway*total(want),
			"after %s the host estimates %d tokens, and the server counts %d", after, total(sum), total(want))
		return
	}
	// Only in Messages must a client know cache writes from other input.
	if t.lastCall().Format != rehearsal.Messages {
		sum.Input, sum.CacheWrite = sum.Input+sum.CacheWrite, 0
		want.Input, want.CacheWrite = want.Input+want.CacheWrite, 0
	}
	require(sum == want && !estimated, "after %s the host counts %+v (estimated: %t), and the server %+v", after, sum, estimated, want)
}
