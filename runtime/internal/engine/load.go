package engine

import (
	"context"
	"fmt"
	"math"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// Latest is the position after a journal's last event.
const Latest = math.MaxInt64

// Load rebuilds a run's state as it was at a position of its journal, from the
// newest checkpoint that will serve and the events after it. It changes nothing.
func Load(ctx context.Context, st *store.Store, run string, at int64) (*org.State, error) {
	state := &org.State{}
	for checkpoint, err := range st.Checkpoints(run) {
		if err == nil && checkpoint.Version > org.SnapshotVersion {
			return nil, fmt.Errorf("run %s has a checkpoint of version %d, and this agentrt reads %d: %w\n"+
				"  it is left as it is; use the newer agentrt", run, checkpoint.Version, org.SnapshotVersion, store.ErrNewer)
		}
		// The journal has all that a checkpoint does, so a bad or old one costs only time.
		if err != nil || checkpoint.Seq > at {
			continue
		}
		if saved, err := org.FromSnapshot(checkpoint.Version, checkpoint.State); err == nil && saved.Seq == checkpoint.Seq {
			state = saved
			break
		}
	}
	for line, err := range st.Events(run, state.Seq) {
		if err != nil {
			return nil, err
		}
		if state.Seq >= at {
			break
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		record, err := org.Decode(line)
		if err == nil {
			err = state.Apply(record)
		}
		if err != nil {
			return nil, fmt.Errorf("the journal of run %s cannot be read: %w\n"+
				"  it is left as it is; if a newer agentrt wrote it, use that one", run, err)
		}
	}
	return state, nil
}
