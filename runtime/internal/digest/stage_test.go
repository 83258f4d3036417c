package digest_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/digest"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

const run = "r"

// A stage plays a run through the real core into a real store, on a clock of its own.
type stage struct {
	testing.TB
	dir   string
	store *store.Store
	spec  org.Spec
	state *org.State
	now   time.Time
	// unsaved are committed in one go. tail is the size of all events since the last keep.
	unsaved [][]byte
	tail    int
	asks    int
	keeper  digest.Keeper
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newStage has a lead that has begun its first turn, and workers w1, w2 and so on.
func newStage(t testing.TB, workers, slots int) *stage {
	s := &stage{TB: t, dir: filepath.Join(t.TempDir(), "store"), state: &org.State{}, now: time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)}
	var err error
	s.store, err = store.Open(s.dir)
	ok(t, err)
	t.Cleanup(func() { ok(t, s.store.Close()) })
	seat := org.Seat{Provider: "p", Model: "m", Memory: org.MemoryHost, Price: &spend.Price{Input: 3e9, Output: 15e9}}
	s.spec = org.Spec{Limits: org.Limits{MaxConcurrent: slots, MaxCalls: 1000}, Roles: []org.RoleSpec{{ID: "lead", Seat: seat}}}
	for i := range workers {
		s.spec.Roles = append(s.spec.Roles, org.RoleSpec{ID: fmt.Sprint("w", i+1), Manager: "lead", Seat: seat})
	}
	s.do(org.Start{Run: run, Goal: "Work.", Spec: s.spec})
	return s
}

// do also plays the sessions, as far as opening and taking prompts go.
func (s *stage) do(in org.Input) {
	s.Helper()
	records, effects, err := s.state.Decide(s.now, in)
	ok(s, err)
	for _, record := range records {
		line, err := record.Encode()
		ok(s, err)
		s.unsaved, s.tail = append(s.unsaved, line), s.tail+len(line)
	}
	for _, effect := range effects {
		switch e := effect.(type) {
		case org.OpenSession:
			s.act(e.Role, hostabi.Ready{})
		case org.CloseSession:
			s.do(org.Ended{Origin: s.origin(e.Role)})
		case org.Tell:
			if _, prompted := e.Event.(hostabi.Prompt); prompted {
				s.act(e.Role, hostabi.Delivered{Prompt: s.state.Role(e.Role).Mail.Prompt})
			}
		}
	}
}

func (s *stage) origin(role string) org.Origin {
	return org.Origin{Role: role, Session: s.state.Role(role).Session}
}

func (s *stage) act(role string, a hostabi.Action) {
	s.do(org.Report{Origin: s.origin(role), Action: a})
}

func (s *stage) pass(d time.Duration) { s.now = s.now.Add(d) }

func (s *stage) ask() int {
	s.asks++
	return s.asks
}

func (s *stage) call(role string) {
	s.act(role, hostabi.AskCall{ID: s.ask(), Bytes: 3000})
	s.act(role, hostabi.Usage{Call: s.state.Calls, Input: 1000, Output: 100})
}

func (s *stage) endTurn(role string) { s.act(role, hostabi.TurnEnded{Reason: hostabi.TurnDone}) }

// judge rules on a call of the lead's.
func (s *stage) judge(ruling org.Ruling, kind hostabi.OperationKind, target string) {
	in := org.Judged{
		Origin: s.origin("lead"), Ask: s.ask(), Tool: "tool", Ruling: ruling, Digest: target, Reason: "A rule says so.",
		Operations: []hostabi.Operation{{Kind: kind, Target: target}},
	}
	if kind == hostabi.OpWrite {
		in.Writes = []string{target}
	}
	s.do(in)
}

// toil has the workers take turns of a few model and tool calls, until the run has so many events.
func (s *stage) toil(events int64, each func()) {
	for turn := 0; s.state.Seq < events; turn++ {
		role := s.spec.Roles[1+turn%(len(s.spec.Roles)-1)].ID
		s.do(org.Send{To: role, Text: "Look at the next file, and say what you find."})
		for i := range 1 + turn%3 {
			s.pass(time.Duration(500+turn*37%4000) * time.Millisecond)
			s.call(role)
			s.act(role, hostabi.Text{Body: []byte("I will run the tests of this package, and then read what failed.")})
			s.act(role, hostabi.ToolStarted{ToolCall: fmt.Sprint("c", i), Name: "shell", Body: []byte(`{"command":"go test ./..."}`)})
			s.pass(300 * time.Millisecond)
			s.act(role, hostabi.ToolEnded{ToolCall: fmt.Sprint("c", i), Body: fmt.Appendf(nil, "%-400s", "ok")})
		}
		s.endTurn(role)
		s.pass(time.Second)
		each()
	}
}

func (s *stage) commit() {
	ok(s, s.store.Commit(store.Batch{Run: run, Events: s.unsaved}))
	s.unsaved = nil
}

// keep does what the engine does at a checkpoint.
func (s *stage) keep() {
	s.commit()
	c, err := s.keeper.Keep(s.Context(), s.store, run)
	ok(s, err)
	if s.keeper.Linger == 0 {
		s.keeper.Release() // its timer may not have fired yet
	}
	ok(s, s.store.SaveCheckpoint(run, c.Seq, c.Version, c.State))
	s.tail = 0
}

func (s *stage) load() *digest.Digest {
	s.commit()
	d, err := digest.Load(s.Context(), s.store, run)
	ok(s, err)
	return d
}
