package proc

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// AwaitGone returns once every tree that was started with this [Spec.Lock] is
// gone, even if an earlier host started it. The proof is a lock that the
// system releases with its last holder, so a reused pid cannot mislead it. It
// does not stop a tree that has a keeper, but kills what it can identify of
// one whose keeper and host both died.
//
// The lock file must not be removed while a tree may hold it.
func AwaitGone(ctx context.Context, lock string) error {
	var free *os.File
	err := poll(ctx, func() (done bool, err error) {
		free, err = tryExclusive(lock)
		return free != nil, err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		defer free.Close()
		err = endStrays(ctx, lock)
	}
	if err != nil {
		return fmt.Errorf("wait for the processes that hold %s to end: %w", lock, err)
	}
	return nil
}

func holdLock(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	f, err := lockShared(path)
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return f, nil
}

// newMark returns a value unique to one tree, which begins with its lock's.
func newMark(lock string) (string, error) {
	if lock == "" {
		return rand.Text(), nil
	}
	prefix, err := lockMark(lock)
	return prefix + rand.Text(), err
}

func lockMark(lock string) (string, error) {
	path, err := filepath.Abs(lock)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("%x.", sum[:12]), nil
}

// poll calls try, ever less often, until it is done or fails or ctx ends.
func poll(ctx context.Context, try func() (done bool, err error)) error {
	for wait := firstPoll; ; wait = min(2*wait, lastPoll) {
		if done, err := try(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}
