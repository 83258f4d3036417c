// Package sdktest runs a runner in an ordinary Go test: feed it events, and
// look at its actions. Both pass through the SDK's frame codec, as they do in
// WebAssembly. No action is performed or checked against the manifest's grants.
package sdktest

import (
	"cmp"
	"slices"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// A Session is one open session of a runner.
type Session struct {
	// Actions is all that the runner has done in this session, in order.
	Actions []hostabi.Action
	// Entries is the stored conversation, earlier sessions' entries included.
	Entries []hostabi.Append

	t      testing.TB
	runner sdk.Runner
	open   hostabi.Open
	step   func([]byte) []byte
	calls  int
}

// Open begins a session. As the host does, it fills in the runner's name, and
// its BaseURL where open has none.
func Open(t testing.TB, runner sdk.Runner, open hostabi.Open) *Session {
	t.Helper()
	open.Runner = runner.Manifest.Name
	open.BaseURL = cmp.Or(open.BaseURL, runner.Manifest.BaseURL)
	s := &Session{t: t, runner: runner, open: open, step: sdk.Native(runner)}
	s.Send(open)
	return s
}

// Resume begins another session of the same conversation, in a fresh instance.
func (s *Session) Resume(unanswered ...hostabi.Unanswered) *Session {
	s.t.Helper()
	open := s.open
	open.Seed += "+"
	open.Entries, open.Unanswered = len(s.Entries), unanswered
	for _, token := range All[hostabi.ResumeToken](s.Actions) {
		open.Resume = token.Token
	}
	next := Open(s.t, s.runner, open)
	next.Entries = slices.Concat(s.Entries, next.Entries)
	return next
}

// Send hands events to the runner as one step, and returns that step's actions.
func (s *Session) Send(events ...hostabi.Event) []hostabi.Action {
	s.t.Helper()
	batch, err := encodeEvents(events)
	if err != nil {
		s.t.Fatalf("encoding events: %v", err)
	}
	actions, err := decodeActions(s.step(batch))
	if err != nil {
		s.t.Fatalf("decoding the runner's actions: %v", err)
	}
	s.Actions = append(s.Actions, actions...)
	s.Entries = append(s.Entries, All[hostabi.Append](actions)...)
	return actions
}

// All returns the actions of type A.
func All[A hostabi.Action](actions []hostabi.Action) []A {
	var found []A
	for _, action := range actions {
		if a, ok := action.(A); ok {
			found = append(found, a)
		}
	}
	return found
}

// One returns the action of type A, and fails the test unless there is exactly one.
func One[A hostabi.Action](t testing.TB, actions []hostabi.Action) A {
	t.Helper()
	found := All[A](actions)
	if len(found) != 1 {
		t.Fatalf("want one %T, got %d among:\n%s", *new(A), len(found), Format(actions))
	}
	return found[0]
}
