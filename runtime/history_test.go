package runtime_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

const scratchPair = pair + "workspace.mode = \"scratch\"\n"

const writesAndFinishes = delegates + completes + `
[[reply]]
heard = "[task t1]"
call = [{ tool = "write_file", path = "made", content = "x" }]
[[reply]]
heard = "working on task t1"
` + taskDone + `
[[reply]]
after = "write_file"
` + taskDone

func seqOf(t *testing.T, line string) int64 {
	var event api.Event
	ok(t, json.Unmarshal([]byte(line), &event))
	return event.Seq
}

func TestARunIsReplayedAndForkedWithoutBeingChanged(t *testing.T) {
	r := newRig(t, scratchPair, writesAndFinishes).start()
	at := seqOf(t, r.await("tool.ended", `"role":"dev"`))
	first := r.finish(api.Achieved)
	journal, calls := r.journal(), len(r.callsOf(""))

	then := must(r.console.Replay(t.Context(), first.Run, at))(t)
	if then.Seq != at || then.State != api.Running || then.Tasks[0].State != "running" || then.Spend.Tokens >= first.Spend.Tokens {
		t.Errorf("at event %d the run was %+v", at, then)
	}
	if _, err := r.console.Replay(t.Context(), "last", first.Seq+1); err == nil {
		t.Error("an event that never was can be replayed")
	}
	if r.journal() != journal || len(r.callsOf("")) != calls {
		t.Error("reading history changed it, or called the model")
	}

	forked := must(r.console.Fork(t.Context(), first.Run, runtime.ForkOptions{At: at}))(t)
	fork := forked.Status
	if fork.State != api.Paused || forked.Abandoned != nil || fork.Workspace == first.Workspace {
		t.Errorf("the fork is %+v, and gave up %+v", fork, forked.Abandoned)
	}
	must(os.Stat(filepath.Join(fork.Workspace, "made")))(t)
	if second := r.start().finish(api.Achieved); second.Run != fork.Run {
		t.Errorf("run %s was started in place of the fork", second.Run)
	}
	if again := must(r.console.Replay(t.Context(), first.Run, 0))(t); !reflect.DeepEqual(again, first) {
		t.Errorf("the first run is now %+v, and was %+v", again, first)
	}
}

func TestPruneRemovesFinishedRunsAndSparesTheRest(t *testing.T) {
	r := newRig(t, scratchPair, writesAndFinishes)
	old, recent := r.start().finish(api.Achieved), r.start().finish(api.Achieved)
	unfinished := must(r.console.Fork(t.Context(), "last", runtime.ForkOptions{At: 1}))(t).Status
	if _, err := r.console.Fork(t.Context(), old.Run, runtime.ForkOptions{At: 1}); err == nil {
		t.Fatal("a fork of another run gave up the unfinished one unasked")
	}
	remain := func(want ...api.Status) {
		t.Helper()
		runs := must(r.console.Runs(t.Context()))(t)
		for i, run := range want {
			if must(os.Stat(run.Workspace))(t); len(runs) != len(want) || runs[i].Run != run.Run {
				t.Fatalf("the runs are %v", runs)
			}
		}
	}

	if listed := must(r.console.Prune(t.Context(), runtime.PruneOptions{DryRun: true}))(t); len(listed) != 2 {
		t.Errorf("a dry run lists %v", listed)
	}
	remain(old, recent, unfinished)
	must(r.console.Prune(t.Context(), runtime.PruneOptions{Keep: 2}))(t)
	remain(recent, unfinished)
	// Work is work, also in the folder of a run that was never stored.
	unstored := must(home.For(r.home, r.file))(t).Run("unstored").Tree("dev")
	ok(t, os.MkdirAll(unstored, 0o700))
	must(r.console.Prune(t.Context(), runtime.PruneOptions{}))(t)
	remain(unfinished)
	must(os.Stat(unstored))(t)
	if _, err := os.Stat(old.Workspace); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a pruned run's workspace is left: %v", err)
	}
	r.start().finish(api.Achieved)
}

func TestABadCheckpointFallsBackToTheOneBeforeAndTheJournal(t *testing.T) {
	// Each of these calls journals 200 KB, so checkpoints fall due.
	r := newRig(t, pair, `
[[reply]]
times = 16
call = [{ tool = "org_send", to = "operator", message = "`+strings.Repeat("x", 200<<10)+`" }]
[[reply]]
after = "org_send"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`)
	r.write("serve lead openai , context_window = 9_000_000\nroles.lead.provider = \"lead\"\nbudget.tokens = \"unlimited\"\n")
	want := r.start().finish(api.Achieved)

	for name, spoil := range map[string]func(*store.Checkpoint){
		"none":             nil,
		"garbage":          func(c *store.Checkpoint) { c.State = c.State[:len(c.State)/2] },
		"an older version": func(c *store.Checkpoint) { c.Version, c.State = 0, []byte(`{"state":"failed"}`) },
	} {
		st := must(store.OpenExisting(must(home.For(r.home, r.file))(t).Store()))(t)
		found := false
		for checkpoint, err := range st.Checkpoints(want.Run) {
			if ok(t, err); spoil != nil {
				spoil(&checkpoint)
				ok(t, st.SaveCheckpoint(want.Run, checkpoint.Seq, checkpoint.Version, checkpoint.State))
			}
			found = true
			break
		}
		if ok(t, st.Close()); !found {
			t.Fatal("no checkpoint was written")
		}
		if got := must(r.console.Status(t.Context()))(t); !reflect.DeepEqual(got, want) {
			t.Errorf("with damage of %s the status is %+v, and was %+v", name, got, want)
		}
	}
}

func TestACallThatAKillLeftOpenIsChargedToTheDayOfTheNextRun(t *testing.T) {
	r := newRig(t, alone, achieves)
	killed := r.start().finish(api.Achieved).Run

	// The journal is cut where a kill during the first call would have left it.
	st := must(store.OpenExisting(must(home.For(r.home, r.file))(t).Store()))(t)
	cut := store.Batch{Run: killed}
	for line, err := range st.Events(killed, 0) {
		ok(t, err)
		if cut.Events = append(cut.Events, line); strings.Contains(string(line), `"call.granted"`) {
			break
		}
	}
	ok(t, errors.Join(st.DeleteRuns(killed), st.Commit(cut), st.Close()))

	if s := r.startWith(runtime.RunOptions{Fresh: true}).finish(api.Achieved); s.Today.Tokens <= s.Spend.Tokens {
		t.Errorf("the day has %d tokens, and this run alone %d", s.Today.Tokens, s.Spend.Tokens)
	}
}
