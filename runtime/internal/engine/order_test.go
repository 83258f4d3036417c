package engine

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/session"
	"github.com/agentrt/agentrt/runtime/internal/store"
	"github.com/agentrt/agentrt/runtime/internal/team"
)

// A standIn is a session that does only what its test does for it, so that the test can
// stop the engine between any two steps.
type standIn struct {
	Session
	org.Origin
	commit func(session.Batch) error
	told   []hostabi.Event
	closed atomic.Bool
	gone   chan struct{}
}

func (s *standIn) Tell(e hostabi.Event)  { s.told = append(s.told, e) }
func (s *standIn) Close(bool)            { s.closed.Store(true) }
func (s *standIn) Done() <-chan struct{} { return s.gone }

// opening returns a run whose lead has a session that is not ready yet. It needs a bubble.
func opening(t *testing.T) (*store.Store, *Engine, *standIn) {
	st, err := store.Open(t.TempDir())
	ok(t, err)
	t.Cleanup(func() { ok(t, st.Close()) })
	lead := &standIn{gone: make(chan struct{})}
	e, err := StartWith(func(open org.OpenSession, commit func(session.Batch) error) Session {
		lead.Origin, lead.commit = open.Origin, commit
		return lead
	}, st, &org.State{}, team.New(team.Site{}, nil), org.Start{Run: "r", Goal: "Talk.", Spec: spec})
	ok(t, err)
	synctest.Wait()
	return st, e, lead
}

func TestAFailedCommitHasNoEffectAndTheStopWaitsForEverySession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		st, e, lead := opening(t)
		ok(t, st.Close())
		if e.Submit(t.Context(), org.Report{Origin: lead.Origin, Action: hostabi.Ready{}}) == nil {
			t.Error("a closed store took a commit")
		}
		if synctest.Wait(); len(lead.told) > 0 || !lead.closed.Load() {
			t.Errorf("the session was told %v; closed: %t", lead.told, lead.closed.Load())
		}
		select {
		case <-e.Done():
			t.Error("the run is over, and its session is not")
		default:
		}
		close(lead.gone)
		<-e.Done()
	})
}

func TestAPromptEntersTheConversationWithItsReceipt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		st, e, lead := opening(t)
		ok(t, e.Submit(t.Context(), org.Report{Origin: lead.Origin, Action: hostabi.Ready{}}))
		prompt := lead.told[0].(hostabi.Prompt)
		var entry session.Entry
		entry.Body = prompt.Body
		ok(t, lead.commit(session.Batch{
			Inputs:  []org.Input{org.Report{Origin: lead.Origin, Action: hostabi.Delivered{Prompt: prompt.ID}}},
			Entries: []session.Entry{entry},
		}))
		held, err := readConversation(st, "r", conversationKey("lead", 1))
		if err != nil || len(held) != 1 || !slices.Equal(held[0].Body, prompt.Body) {
			t.Errorf("the conversation holds %v: %v", held, err)
		}
		ok(t, e.Submit(t.Context(), org.Pause{Now: true}))
		ok(t, e.Submit(t.Context(), org.Ended{Origin: lead.Origin}))
		close(lead.gone)
		ok(t, e.Wait())
	})
}

func TestJobsTakeTurnsAndAHaltedOneHasNoResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const pairs = 20 // a select may take either of two ways
		e := &Engine{ctx: t.Context(), team: team.New(team.Site{}, nil), submissions: make(chan submission, 2*pairs)}
		var last *job
		release := make(chan struct{})
		for n := range pairs {
			last = e.startJob(last, func(context.Context) org.Input { <-release; return org.Checked{Number: -1} })
			last.halt()
			last = e.startJob(last, func(context.Context) org.Input { return org.Checked{Number: n} })
		}
		if synctest.Wait(); len(e.submissions) > 0 {
			t.Error("a job has overtaken one that is still at work")
		}
		close(release)
		for want := range pairs {
			s := <-e.submissions
			if got := s.inputs[0].(org.Checked).Number; got != want {
				t.Fatalf("result %d comes in place of %d", got, want)
			}
			s.reply <- nil
		}
	})
}
