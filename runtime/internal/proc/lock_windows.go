package proc

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// Here the lock is an open handle, and the test for it an open that shares
// nothing. A byte-range lock would not pass from the host to the keeper.

// probeLimit bounds the wait for whoever has the lock file open alone: a call
// of AwaitGone, or a virus scanner.
const probeLimit = 5 * time.Second

func lockShared(path string) (f *os.File, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), probeLimit)
	defer cancel()
	err = poll(ctx, func() (done bool, err error) {
		f, err = tryOpen(path, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, windows.OPEN_ALWAYS)
		return f != nil, err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = windows.ERROR_SHARING_VIOLATION
	}
	return f, err
}

// tryExclusive returns nil while the lock is held.
func tryExclusive(path string) (*os.File, error) { return tryOpen(path, 0, windows.OPEN_EXISTING) }

func tryOpen(path string, share, disposition uint32) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, disposition, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// endStrays has nothing to do: a job dies with its keeper.
func endStrays(context.Context, string) error { return nil }
