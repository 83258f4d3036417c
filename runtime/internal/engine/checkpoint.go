package engine

import (
	"context"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/digest"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// minTail is how much may be committed after a checkpoint before the next is due. A
// larger state waits for a tail of twice its size, which keeps the cost of
// checkpoints in proportion to the work done.
const minTail = 1 << 20

// burst is the longest gap between checkpoints over which the digest stays in memory.
const burst = time.Second

// A checkpointer keeps a run's checkpoints, and its digest, close to the end of its journal.
//
// It works from the store and never touches the live state. So it cannot stall
// the run, and a checkpoint is by construction what a replay would give.
type checkpointer struct {
	store *store.Store
	run   string

	// keeper belongs to the save that is under way.
	keeper digest.Keeper
	saving sync.WaitGroup

	mu   sync.Mutex
	busy bool
	// size is that of the last snapshot, and tail what was committed since.
	size, tail int
}

// newCheckpointer counts the tail that earlier processes left, so that a run gets
// its checkpoints however short their lives were.
func newCheckpointer(st *store.Store, run string) *checkpointer {
	c := &checkpointer{store: st, run: run, keeper: digest.Keeper{Linger: burst}}
	var seq int64
	for checkpoint, err := range st.Checkpoints(run) {
		if err == nil && checkpoint.Version == org.SnapshotVersion {
			seq = checkpoint.Seq
			c.size = len(checkpoint.State)
			break
		}
	}
	for line, err := range st.Events(run, seq) {
		if err != nil {
			break // Whoever loads the run reports that.
		}
		c.tail += len(line)
	}
	return c
}

// note is told of each commit.
func (c *checkpointer) note(bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tail += bytes
	c.saveIfDue()
}

// saveIfDue needs mu. A burst may bring the next checkpoint due while one is saved, and
// nothing need follow it, so each save ends by asking again.
func (c *checkpointer) saveIfDue() {
	if c.busy || c.tail < max(minTail, 2*c.size) {
		return
	}
	c.busy, c.tail = true, 0
	c.saving.Go(func() {
		// A fault of the disk also fails the run's next commit, which reports it.
		// Anything else only leaves a longer tail to replay.
		saved, err := c.keeper.Keep(context.Background(), c.store, c.run)
		if err == nil {
			_ = c.store.SaveCheckpoint(c.run, saved.Seq, saved.Version, saved.State)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.busy, c.size = false, len(saved.State)
		c.saveIfDue()
	})
}

// close waits until no checkpoint is due, since the next resume needs the last.
func (c *checkpointer) close() {
	c.saving.Wait()
	c.keeper.Release()
}
