package store

import (
	"fmt"
	"iter"
	"math"

	"github.com/dgraph-io/badger/v4"
)

// readAhead is how many bytes of events are read at a time.
const readAhead = 1 << 20

// Events yields a run's events from seq after+1 to the last that was committed
// when the iteration began. An error ends it; a gap or a bad checksum is
// ErrDamaged. The caller may keep the slices. Nothing is held between yields,
// so a slow reader delays nobody.
func (s *Store) Events(run string, after int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		h, _ := s.runs.get(run)
		for seq := uint64(max(after, 0)); seq < h.lastSeq; {
			var events [][]byte
			err := s.read(run, h, func(txn *badger.Txn) (err error) {
				// Badger searches every table that is new enough, so this keeps the cost of
				// following a run from growing with the store.
				it := txn.NewIterator(badger.IteratorOptions{Prefix: h.id.events(), SinceTs: s.runs.before(h.id, seq)})
				defer it.Close()
				if events, err = readPages(it, h.id.events(), seq, h.lastSeq, readAhead); err != nil {
					return fmt.Errorf("the events of run %s: %w", run, err)
				}
				return nil
			})
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
			}
			if err != nil {
				yield(nil, err)
				return
			}
			seq += uint64(len(events))
		}
	}
}

// Conversation returns all the entries of one of a run's conversations.
func (s *Store) Conversation(run, conversation string) ([]Entry, error) {
	h, _ := s.runs.get(run)
	var entries []Entry
	err := s.read(run, h, func(txn *badger.Txn) error {
		list := h.id.conversation(conversation)
		it := scan(txn, list)
		defer it.Close()
		last := lastNumber(it, list, h)
		if last == 0 {
			return nil
		}
		items, err := readPages(it, list, 0, last, math.MaxInt)
		if err != nil {
			return fmt.Errorf("conversation %s of run %s: %w", conversation, run, err)
		}
		for _, item := range items {
			meta, body, err := cutSized(item)
			if err != nil {
				return fmt.Errorf("conversation %s of run %s: number %d: %w", conversation, run, len(entries)+1, err)
			}
			entries = append(entries, Entry{Conversation: conversation, Meta: meta, Body: body})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return entries, nil
}

// read runs f on a snapshot, and does not mistake the deletion of the run that
// had head h for damage.
func (s *Store) read(run string, h head, f func(*badger.Txn) error) error {
	return s.use(func() error {
		err := s.view(f)
		if now, _ := s.runs.get(run); h.id != 0 && now.id != h.id {
			return fmt.Errorf("store %s: run %s was deleted while it was being read", s.dir, run)
		}
		return err
	})
}
