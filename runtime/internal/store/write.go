package store

import (
	"net"

	"github.com/dgraph-io/badger/v4"
)

// A transaction ends once it holds txnLimit bytes, counting txnKeyCost more for
// each key. That keeps it within Badger's limits on both size and count.
const (
	txnLimit   = 448 << 10
	txnKeyCost = 128
)

// A write is a series of changes, made in order and in as few transactions as
// they fit. Other writes may come between those. A kill keeps any number of
// them from the start, so the change that publishes the rest goes last.
//
// After an error it does nothing, and finish returns the error.
type write struct {
	store   *Store
	mark    int64 // the free space to leave
	pending []change
	size    int64
	txn     uint64 // the last transaction made
	err     error
}

// A change with a nil value deletes its key.
type change struct {
	key   key
	value []byte
}

func (s *Store) begin(mark int64) *write { return &write{store: s, mark: mark} }

// put stores the parts, joined, as the record at k. It copies a chunk at a time, since a
// checkpoint may be a good part of all that the process holds.
func (w *write) put(k key, parts ...[]byte) {
	record := net.Buffers(withHeader(parts))
	for n, left := 0, sizeOf(record); left > 0; n, left = n+1, left-chunkSize {
		chunk := make([]byte, min(left, chunkSize))
		_, _ = record.Read(chunk) // it has that much
		w.add(change{k.chunk(n), chunk})
	}
}

func (w *write) delete(keys ...key) {
	for _, k := range keys {
		w.add(change{key: k})
	}
}

func (w *write) add(c change) {
	if w.size >= txnLimit {
		w.flush()
	}
	w.pending = append(w.pending, c)
	w.size += int64(len(c.key) + len(c.value) + txnKeyCost)
}

func (w *write) flush() {
	if w.err == nil && len(w.pending) > 0 {
		if w.err = w.store.disk.spend(w.size, w.mark); w.err == nil {
			w.txn, w.err = w.store.transact(w.pending, w.size)
		}
	}
	w.pending, w.size = w.pending[:0], 0
}

func (w *write) finish() error {
	w.flush()
	return w.err
}

// transact makes one synced transaction and returns its number.
func (s *Store) transact(changes []change, size int64) (uint64, error) {
	s.txnMu.Lock()
	defer s.txnMu.Unlock()
	if err := s.broken.Load(); err != nil {
		return 0, *err
	}
	err := s.db.Update(func(txn *badger.Txn) (err error) {
		for _, c := range changes {
			if c.value == nil {
				err = txn.Delete(c.key)
			} else {
				err = txn.Set(c.key, c.value)
			}
			if err != nil {
				return err
			}
		}
		return txn.Set(tipKey, nil)
	})
	if err == nil {
		err = s.log.sync()
	}
	if err == nil {
		err = s.position.note(s.position.txn + 1)
	}
	if err != nil {
		// Only another opening can tell what reached the disk.
		return 0, s.refuseWrites(failure(s.dir, err))
	}
	s.scheduleCompaction(size)
	return s.position.txn, nil
}

func (s *Store) refuseWrites(why error) error {
	s.broken.CompareAndSwap(nil, &why)
	return why
}

// nextTxn returns a number higher than that of any transaction so far.
func (s *Store) nextTxn() uint64 {
	s.txnMu.Lock()
	defer s.txnMu.Unlock()
	return s.position.txn + 1
}

// listKeys returns the keys that the options select, from start on.
func (s *Store) listKeys(selection badger.IteratorOptions, start key) (keys []key, err error) {
	err = s.view(func(txn *badger.Txn) error {
		it := txn.NewIterator(selection)
		defer it.Close()
		for it.Seek(start); it.Valid(); it.Next() {
			keys = append(keys, it.Item().KeyCopy(nil))
		}
		return nil
	})
	return keys, err
}
