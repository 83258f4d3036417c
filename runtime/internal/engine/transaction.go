package engine

import (
	"encoding/json"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/session"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// A transaction gathers decisions that are committed together.
type transaction struct {
	batch   store.Batch
	bytes   int
	effects []org.Effect
	// broken is an error that left the state ahead of the batch.
	broken error
}

// decide returns the core's refusal of the input, if any.
func (t *transaction) decide(state *org.State, now time.Time, in org.Input) error {
	records, effects, err := state.Decide(now, in)
	for _, record := range records {
		t.add(record)
	}
	t.effects = append(t.effects, effects...)
	return err
}

func (t *transaction) add(record org.Record) {
	line, err := record.Encode()
	if err != nil {
		t.broken = err
	}
	t.batch.Events, t.bytes = append(t.batch.Events, line), t.bytes+len(line)
}

func (t *transaction) append(conversation string, entries []session.Entry) {
	for _, e := range entries {
		meta, err := json.Marshal(e)
		if err != nil {
			t.broken = err
		}
		t.batch.Entries = append(t.batch.Entries, store.Entry{Conversation: conversation, Meta: meta, Body: e.Body})
		t.bytes += len(meta) + len(e.Body)
	}
}

func (t *transaction) commit(st *store.Store, run string) error {
	if t.broken != nil || t.bytes == 0 {
		return t.broken
	}
	t.batch.Run = run
	return st.Commit(t.batch)
}

// Amend commits what follows from inputs to a run that no engine has, and that
// they leave paused or ended. If one is refused it commits nothing.
func Amend(st *store.Store, state *org.State, inputs ...org.Input) error {
	var t transaction
	for _, in := range inputs {
		if err := t.decide(state, time.Now(), in); err != nil {
			return err
		}
	}
	return t.commit(st, state.Run)
}
