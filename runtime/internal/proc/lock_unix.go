//go:build unix

package proc

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// markVariable carries a tree's mark to its descendants.
const markVariable = "AGENTRT_TREE"

// lockShared returns a file whose lock lasts until every copy of it, in any
// process, is closed.
func lockShared(path string) (*os.File, error) {
	return openLocked(path, os.O_CREATE, unix.LOCK_SH)
}

// tryExclusive returns nil while the lock is held.
func tryExclusive(path string) (*os.File, error) {
	f, err := openLocked(path, 0, unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, nil
	}
	return f, err
}

func openLocked(path string, flag, how int) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|flag, 0o600)
	if err != nil {
		return nil, err
	}
	for {
		switch err := unix.Flock(int(f.Fd()), how); {
		case err == nil:
			return f, nil
		case !errors.Is(err, unix.EINTR):
			closeFiles(f)
			return nil, os.NewSyscallError("flock", err)
		}
	}
}

// endStrays must be called with the lock held exclusively: only then is every
// process that bears its mark without a keeper.
func endStrays(ctx context.Context, lock string) error {
	mark, err := lockMark(lock)
	if err != nil {
		return err
	}
	return sweep(ctx, func(m member) bool { return m.bears(mark) })
}
