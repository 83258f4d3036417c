//go:build unix

package proc

import (
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// stopWaiting makes readPipe report EOF as soon as a pipe is empty. The tree is
// gone by then, but it may have passed its end to an outsider, as ssh does to
// a shared connection.
func stopWaiting(outputs ...*os.File) {
	for _, f := range outputs {
		_ = f.SetReadDeadline(time.Unix(1, 0)) // fails only if nil or closed
	}
}

func readPipe(f *os.File, b []byte) (int, error) {
	n, err := f.Read(b)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return n, err
	}
	raw, err := f.SyscallConn()
	if err != nil {
		return 0, err
	}
	if closed := raw.Control(func(fd uintptr) { n, err = unix.Read(int(fd), b) }); closed != nil {
		return 0, closed
	}
	switch {
	case n > 0:
		return n, nil
	case err == nil || errors.Is(err, unix.EAGAIN):
		return 0, io.EOF
	}
	return 0, os.NewSyscallError("read", err)
}
