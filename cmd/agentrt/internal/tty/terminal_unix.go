//go:build unix

package tty

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// glance is how long a read waits for a key before it looks at its context.
const glance = 50 * time.Millisecond

func enableCodes(*os.File) bool { return true }

// foreground reports whether the process can use the terminal without being
// suspended for it. Only its controlling terminal has job control.
func foreground(f *os.File) bool {
	group, err := unix.IoctlGetInt(int(f.Fd()), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0) // a process can always see itself
	return err != nil || group == own
}

func read(ctx context.Context, f *os.File, buffer []byte) (int, error) {
	fd := int(f.Fd())
	for ctx.Err() == nil {
		// macOS cannot poll a terminal, but it can select on one.
		var readable unix.FdSet
		readable.Set(fd)
		timeout := unix.NsecToTimeval(glance.Nanoseconds())
		switch n, err := unix.Select(fd+1, &readable, nil, nil, &timeout); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, err
		case !foreground(f):
			return 0, errors.New("the run was moved to the background")
		case n > 0:
			return f.Read(buffer)
		}
	}
	return 0, ctx.Err()
}
