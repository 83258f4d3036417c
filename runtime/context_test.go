package runtime_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/api"
)

const smallContext = `
serve lead openai
serve dev RUNNER , context_window = 12_000
roles.lead.provider = "lead"
roles.dev.provider = "dev"
`

// fits checks every request against the context, at the four bytes to a token by
// which the scripted model counts.
func (r *rig) fits(tokens int) {
	r.t.Helper()
	for i, call := range r.callsOf("dev") {
		if len(call.Body)/4 > tokens {
			r.t.Errorf("request %d has %d tokens", i+1, len(call.Body)/4)
		}
	}
}

func TestOldToolOutputIsTrimmedBeforeTheContextIsFull(t *testing.T) {
	r := newRig(t, strings.Replace(smallContext, "RUNNER", "anthropic", 1), delegates+completes+`
[[reply]]
role = "dev"
times = 8
call = [{ tool = "read_file", path = "long" }]
[[reply]]
after = "read_file"
`+taskDone)
	ok(t, os.WriteFile(filepath.Join(r.dir, "long"), []byte(strings.Repeat("a line of the long file\n", 350)), 0o600))
	r.start().finish(api.Achieved)
	r.fits(12_000)
	if journal := r.journal(); !strings.Contains(journal, "conversation.trimmed") || strings.Contains(journal, "conversation.reset") {
		t.Errorf("trimming alone should have done:\n%s", journal)
	}
}

func TestAFullContextIsHandedOverWithASummaryAndABriefing(t *testing.T) {
	for _, runner := range []string{"openai", "anthropic"} {
		t.Run(runner, func(t *testing.T) {
			// What the model itself writes cannot be trimmed.
			r := newRig(t, strings.Replace(smallContext, "RUNNER", runner, 1), delegates+completes+`
[[reply]]
heard = "Write a summary"
say = "Chapter 7 is next."
[[reply]]
heard = ["Chapter 7 is next.", "working on task t1", "Do the work."]
`+taskDone+`
[[reply]]
role = "dev"
after = "org_task_done"
say = "Finished."
[[reply]]
role = "dev"
call = [{ tool = "write_file", path = "a", content = "`+strings.Repeat("words ", 700)+`" }, { tool = "org_tasks" }]
`).start()
			r.checkTokens(r.finish(api.Achieved))
			r.fits(12_000)
		})
	}
}

func TestAnOverflowLeadsToAFreshConversation(t *testing.T) {
	r := newRig(t, pair, delegates+completes+`
[[reply]]
heard = "[task t1]"
error = { kind = "context_overflow" }
[[reply]]
heard = "working on task t1"
`+taskDone).start()
	r.finish(api.Achieved)
	contains(t, r.heardBy("dev"), "This is a new conversation")
}
