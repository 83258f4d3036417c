package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/dgraph-io/badger/v4"
)

// A Checkpoint is a run's state once the events up to Seq are applied.
type Checkpoint struct {
	Seq     int64
	Version int // of State's encoding, which is the caller's
	State   []byte
}

// An indexEntry publishes a checkpoint. A run's index lists them newest first.
type indexEntry struct {
	Stamp        uint64
	Seq, Version int64
}

// SaveCheckpoint stores a run's state at seq, which must be committed, and
// drops all earlier checkpoints but one. A Commit beside it waits for one
// small transaction at most.
func (s *Store) SaveCheckpoint(run string, seq int64, version int, state []byte) error {
	return s.use(func() error {
		s.checkpointMu.Lock()
		defer s.checkpointMu.Unlock()
		h, exists := s.runs.get(run)
		if !exists || seq < 0 || uint64(seq) > h.lastSeq {
			return fmt.Errorf("store %s: run %s has no event %d to take a checkpoint at", s.dir, run, seq)
		}
		if err := s.disk.admit(int64(len(state))); err != nil {
			return err
		}
		kept, obsolete, err := s.retireCheckpoints(h.id)
		if err != nil {
			return err
		}
		entry := indexEntry{Stamp: s.nextTxn(), Seq: seq, Version: int64(version)}
		index, err := binary.Append(nil, binary.BigEndian, append([]indexEntry{entry}, kept...))
		if err != nil {
			return err
		}
		w := s.begin(writeMark)
		w.put(h.id.checkpoints().number(entry.Stamp), state)
		w.put(h.id.checkpointIndex(), index)
		w.delete(obsolete...)
		return w.finish()
	})
}

// retireCheckpoints returns the entry to keep beside a new checkpoint, if there
// is one, and the chunks of all others, published or not.
func (s *Store) retireCheckpoints(id runID) (kept []indexEntry, obsolete []key, err error) {
	var oldest uint64 // Chunks before this went with an earlier save.
	err = s.view(func(txn *badger.Txn) error {
		// A damaged index is replaced: the journal holds all that it led to.
		if index, err := readIndex(txn, id); err == nil && len(index) > 0 {
			kept, oldest = index[:1], index[len(index)-1].Stamp
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	prefix := id.checkpoints()
	chunks, err := s.listKeys(badger.IteratorOptions{Prefix: prefix}, prefix.number(oldest))
	return kept, slices.DeleteFunc(chunks, func(chunk key) bool {
		return len(kept) > 0 && prefix.numberIn(chunk) == kept[0].Stamp
	}), err
}

// Checkpoints yields a run's checkpoints, the last saved first. For a damaged
// one it yields ErrDamaged and goes on, so that the caller can fall back.
func (s *Store) Checkpoints(run string) iter.Seq2[Checkpoint, error] {
	return func(yield func(Checkpoint, error) bool) {
		h, _ := s.runs.get(run)
		for before := uint64(math.MaxUint64); before > 0; {
			var entry indexEntry
			var state []byte
			err := s.read(run, h, func(txn *badger.Txn) error {
				// The index is read each time, since a save may have dropped an entry.
				index, err := readIndex(txn, h.id)
				if err != nil {
					return fmt.Errorf("the list of checkpoints of run %s: %w", run, err)
				}
				i := slices.IndexFunc(index, func(e indexEntry) bool { return e.Stamp < before })
				if i < 0 {
					return nil
				}
				entry = index[i]
				if state, err = findRecord(txn, h.id.checkpoints().number(entry.Stamp)); err == nil && state == nil {
					err = errIncomplete
				}
				if err != nil {
					return fmt.Errorf("the checkpoint of run %s at seq %d: %w", run, entry.Seq, err)
				}
				return nil
			})
			before = entry.Stamp
			if (before > 0 || err != nil) && !yield(Checkpoint{entry.Seq, int(entry.Version), state}, err) {
				return
			}
			if err != nil && !errors.Is(err, ErrDamaged) {
				return
			}
		}
	}
}

func readIndex(txn *badger.Txn, id runID) ([]indexEntry, error) {
	payload, err := findRecord(txn, id.checkpointIndex())
	if err != nil || payload == nil {
		return nil, err
	}
	index := make([]indexEntry, len(payload)/binary.Size(indexEntry{}))
	_, err = binary.Decode(payload, binary.BigEndian, index)
	return index, err
}
