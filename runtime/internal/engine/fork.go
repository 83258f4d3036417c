package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// Fork stores a new run that has a copy of another's journal, up to the end of the
// decision that made event at. It is one commit, so a kill leaves no half of a run.
func Fork(ctx context.Context, st *store.Store, from string, at int64, fork org.Fork) (*org.State, error) {
	var t transaction
	state := &org.State{}
	for line, err := range st.Events(from, 0) {
		if err != nil {
			return nil, err
		}
		record, err := org.Decode(line)
		if err == nil && record.Seq > at && record.With == 0 {
			break
		}
		if err == nil {
			err = state.Apply(record)
		}
		if err != nil {
			return nil, fmt.Errorf("the journal of run %s cannot be read: %w", from, err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		record.Run = fork.Run
		t.add(record)
	}
	if err := t.decide(state, time.Now(), fork); err != nil {
		return nil, err
	}
	return state, t.commit(st, fork.Run)
}
