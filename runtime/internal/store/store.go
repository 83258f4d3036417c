// Package store keeps an org's runs on disk: for each run a journal of events,
// its agents' conversations and its checkpoints, all as opaque bytes. What
// belongs to no run is kept on shelves.
//
// A store's folder holds:
//
//	LOCK           locked by the one process that has the store open
//	data/FORMAT    the format version, as text
//	data/POSITION  the last acknowledged transaction
//	data/…         Badger's files
//
// Badger cuts off whatever it cannot read as it opens. So its files are first
// inspected read-only against POSITION, and only a sound store reaches it.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/gofrs/flock"
)

// A Store is one org's open store. Its methods are safe for concurrent use.
// A run that was never committed to reads as empty.
type Store struct {
	dir  string
	lock *flock.Flock
	db   *badger.DB
	runs catalog
	disk disk

	// broken is why the store takes no more writes until it is opened again.
	broken atomic.Pointer[error]

	// The locks are listed in the order in which they are taken.

	life   sync.RWMutex // shared by every use of db, so that Close unmaps nothing in use
	closed bool

	compactMu    sync.Mutex // held while tables are rewritten
	shelfMu      sync.Mutex // held for a whole Update
	checkpointMu sync.Mutex // held for a whole SaveCheckpoint

	commitMu sync.Mutex         // held for a whole Commit
	tails    map[string]numbers // by run; present once the run is known to have no unpublished pages

	txnMu    sync.Mutex // held for one transaction
	log      activeLog
	position *position
	compact  *time.Timer // see scheduleCompaction
	burst    int64       // bytes written since compact was last set
}

// Open opens the store in dir, and creates it if there is none. It fails with
// ErrLocked, ErrDamaged, ErrNewer or ErrDiskFull before it changes anything.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, failure(dir, err)
	}
	return open(dir)
}

// OpenExisting is like Open, but fails with ErrMissing rather than create anything.
func OpenExisting(dir string) (*Store, error) {
	if isMissing(dir) {
		return nil, fmt.Errorf("%s: %w\n  start a run with: agentrt run", dir, ErrMissing)
	}
	return open(dir)
}

func dataDir(dir string) string { return filepath.Join(dir, "data") }

func isMissing(dir string) bool {
	_, err := os.Lstat(dataDir(dir))
	return errors.Is(err, fs.ErrNotExist)
}

func open(dir string) (*Store, error) {
	lock := flock.New(filepath.Join(dir, "LOCK"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, failure(dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("%s: %w\n  wait for that process to end, or stop it", dir, ErrLocked)
	}
	s := &Store{dir: dir, lock: lock, disk: disk{dir: dir}, tails: map[string]numbers{}}
	if err := s.load(); err != nil {
		return nil, errors.Join(err, s.release())
	}
	return s, nil
}

func (s *Store) load() (err error) {
	if err := s.disk.require(reserveMark); err != nil {
		return err
	}
	if isMissing(s.dir) {
		if err := create(s.dir); err != nil {
			return failure(s.dir, err)
		}
	}
	if err := checkFormat(s.dir); err != nil {
		return err
	}
	data, now := dataDir(s.dir), time.Now()
	if s.position, err = openPosition(data); err != nil {
		return unreadable(s.dir, err)
	}
	found, err := inspect(data, s.position.txn, s.position.trustedBefore(now))
	if err != nil {
		return unreadable(s.dir, err)
	}
	if s.db, err = openBadger(data, found.disposable); err != nil {
		return failure(s.dir, err)
	}
	if s.log, err = findActiveLog(data); err != nil {
		return failure(s.dir, err)
	}
	makePrivate(data)
	// Callers will act on all that was recovered, acknowledged or not.
	s.position.inspected = now
	if err := s.position.note(found.txn); err != nil {
		return failure(s.dir, err)
	}
	return s.view(s.runs.load)
}

// Close waits for calls in progress and releases the store. Every commit is
// durable without it. Later calls that need the disk fail.
func (s *Store) Close() error {
	s.life.Lock()
	defer s.life.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	if s.compact == nil {
		return s.release()
	}
	s.compact.Stop()
	return errors.Join(s.compactIf(s.fragmented), s.release())
}

func (s *Store) release() error {
	var errs []error
	// Closing Badger writes its log out as a table, which on a full disk kills
	// the process. Left open it is inert, and the next Open replays the log.
	if s.db != nil && !errors.Is(s.disk.require(reserveMark), ErrDiskFull) {
		errs = append(errs, s.db.Close())
		makePrivate(dataDir(s.dir))
	}
	if s.position != nil {
		errs = append(errs, s.position.close())
	}
	if err := errors.Join(append(errs, s.lock.Unlock())...); err != nil {
		return failure(s.dir, err)
	}
	return nil
}

// use runs f while the store stays open.
func (s *Store) use(f func() error) error {
	s.life.RLock()
	defer s.life.RUnlock()
	if s.closed {
		return fmt.Errorf("store %s: %w", s.dir, fs.ErrClosed)
	}
	return f()
}

// view runs f on a snapshot. Whatever goes wrong in reading one is damage.
func (s *Store) view(f func(*badger.Txn) error) error {
	if err := guard(func() error { return s.db.View(f) }); err != nil {
		return damaged(s.dir, err)
	}
	return nil
}
