package digest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

// version must rise whenever a saved digest would differ from one folded anew. One of
// any other version is passed over, which costs only time.
const version = 3

// longTail is how many events a reader folds before it saves the next one the trouble.
// It meets that many only in a run that was forked, or stored by another release.
const longTail = 20_000

// saved is the first line of a digest in the store. The rest is a snapshot of its state.
type saved struct {
	Version      int `json:"version"`
	StateVersion int `json:"state_version"`
	parts
}

// restore returns the saved digest, or an empty one if that will not serve.
func restore(st *store.Store, run string) *Digest {
	var s saved
	data, err := st.Digest(run)
	line, snapshot, _ := bytes.Cut(data, []byte("\n"))
	if err != nil || json.Unmarshal(line, &s) != nil || s.Version != version {
		return empty()
	}
	state, err := org.FromSnapshot(s.StateVersion, snapshot)
	if err != nil {
		return empty()
	}
	return &Digest{state: state, seq: state.Seq, parts: s.parts}
}

// save returns the state as it has saved it.
func (d *Digest) save(st *store.Store, run string) (store.Checkpoint, error) {
	snapshot, err := d.state.Snapshot()
	if err != nil {
		return store.Checkpoint{}, err
	}
	line, err := json.Marshal(saved{Version: version, StateVersion: org.SnapshotVersion, parts: d.parts})
	if err != nil {
		return store.Checkpoint{}, err
	}
	return store.Checkpoint{Seq: d.seq, Version: org.SnapshotVersion, State: snapshot}, st.SaveDigest(run, line, []byte("\n"), snapshot)
}

// catchUp folds in what has been committed since the digest's last event.
func (d *Digest) catchUp(ctx context.Context, st *store.Store, run string) error {
	for line, err := range st.Events(run, d.seq) {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := d.add(line); err != nil {
			return fmt.Errorf("the journal of run %s cannot be read: %w\n"+
				"  it is left as it is; if a newer agentrt wrote it, use that one", run, err)
		}
		d.seq++
		d.Index.note(d.seq, line)
	}
	return nil
}

// A Keeper brings the saved digest of one run up to date. It is not safe for concurrent use.
type Keeper struct {
	// Linger is how long it holds on to the digest that it has saved. To read one back costs about
	// a third as much as the events that make the next due, and to hold one costs a second state.
	Linger time.Duration

	held   atomic.Pointer[Digest]
	expiry *time.Timer
}

// Keep has to replay the journal, and returns the state that it has come to.
func (k *Keeper) Keep(ctx context.Context, st *store.Store, run string) (store.Checkpoint, error) {
	d := k.held.Load()
	k.Release()
	if d == nil {
		d = restore(st, run)
	}
	if err := d.catchUp(ctx, st, run); err != nil {
		return store.Checkpoint{}, err
	}
	checkpoint, err := d.save(st, run)
	k.held.Store(d)
	k.expiry = time.AfterFunc(k.Linger, func() { k.held.Store(nil) })
	return checkpoint, err
}

// Release lets go of the digest at once.
func (k *Keeper) Release() {
	if k.expiry != nil {
		k.expiry.Stop()
	}
	k.held.Store(nil)
}

// Load returns the digest of a run that no process drives.
func Load(ctx context.Context, st *store.Store, run string) (*Digest, error) {
	d := restore(st, run)
	from := d.seq
	if err := d.catchUp(ctx, st, run); err != nil {
		return nil, err
	}
	if d.seq-from > longTail {
		_, _ = d.save(st, run) // a full disk is no reason not to show the run
	}
	return d, d.recover()
}

// Live holds the digest of the run that this process drives, so that a refresh costs
// only the events since the last. The zero value is ready, and safe for concurrent use.
type Live struct {
	mu     sync.Mutex
	digest *Digest
}

// View calls read with the digest as it now is, which read must not keep.
func (l *Live) View(ctx context.Context, st *store.Store, run string, read func(*Digest)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	last, err := st.LastSeq(run)
	if err != nil {
		return err
	}
	if l.digest == nil || last-l.digest.seq > longTail {
		l.digest = restore(st, run)
		l.digest.live = true
	}
	if err := l.digest.catchUp(ctx, st, run); err != nil {
		l.digest = nil
		return err
	}
	read(l.digest)
	return nil
}
