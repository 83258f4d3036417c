package store

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
)

// The store's errors wrap these, and add the folder, the cause and the next step.
var (
	ErrMissing  = errors.New("there is no store here")
	ErrLocked   = errors.New("another process has the store open")
	ErrDamaged  = errors.New("the store is damaged")
	ErrNewer    = errors.New("the store was written by a newer agentrt")
	ErrDiskFull = errors.New("the disk is nearly full")
)

func damaged(dir string, cause error) error {
	return fmt.Errorf("%s: %w: %w\n  restore the folder from a backup, or move it aside to start with no history",
		dir, ErrDamaged, cause)
}

// failure reports a fault of the machine, which says nothing against the store.
func failure(dir string, cause error) error {
	return fmt.Errorf("store %s: %w\n  check the folder's permissions and its disk, then try again", dir, cause)
}

// unreadable reports why one of the store's files was not accepted. That is
// damage unless the system refused to show the file.
func unreadable(dir string, cause error) error {
	if _, refused := errors.AsType[*fs.PathError](cause); refused && !errors.Is(cause, fs.ErrNotExist) {
		return failure(dir, cause)
	}
	return damaged(dir, cause)
}

// guard turns into errors the panics and memory faults with which Badger meets
// malformed or shortened mapped files.
func guard(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("malformed data: %v", r)
		}
	}()
	return f()
}
