package runtime_test

import (
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

func TestAStopAndAFailedStartLeaveNothingBehind(t *testing.T) {
	r := newRig(t, pair+stdioTracker(t)+"tools = [\"mcp:tracker\"]\n", delegates+completes+asks)
	org := must(r.Load(t.Context(), r.file))(t)
	before := goleak.IgnoreCurrent()
	r.start().await("request.opened")
	r.run.Kill("a test")
	r.finish(api.Paused)
	journal := r.journal()

	// This is refused only once it has the store.
	if _, err := org.Start(t.Context(), runtime.RunOptions{Task: "Something else."}); err == nil {
		t.Fatal("a run with another goal was started")
	}
	// Connections are kept for the next run.
	ok(t, r.model.Close())
	for patience := time.Now().Add(time.Minute); goleak.Find(before) != nil; {
		if time.Now().After(patience) {
			t.Fatal(goleak.Find(before))
		}
	}
	if now := r.journal(); now != journal {
		t.Errorf("the journal has grown since the stop:\n%s", now[len(journal):])
	}
	r.start().await("run.resumed")
}
