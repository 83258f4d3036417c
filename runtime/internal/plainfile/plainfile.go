// Package plainfile reads a file that an agent, a clone or a slip of the hand may have
// put in place. It never waits, as on a pipe, and never reads without end, as from a device.
package plainfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// The causes for which [Read] refuses what is not a regular file.
var (
	ErrFolder  = errors.New("this is a folder, not a file")
	ErrSpecial = errors.New("this is a pipe, socket or device, not a file")
)

// TooLargeError is the limit that a file is over, in bytes.
type TooLargeError int64

func (limit TooLargeError) Error() string {
	return fmt.Sprintf("the file is larger than %d MiB", limit>>20)
}

// Read returns a regular file of at most limit bytes, which are whole MiB. It follows
// links. Its error is an [*fs.PathError].
func Read(name string, limit int64) ([]byte, error) {
	// Merely opening a device can have an effect.
	info, err := os.Stat(name)
	if err == nil {
		err = check(name, info, limit)
	}
	if err != nil {
		return nil, err
	}
	f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// It may have been replaced since the first look, and may still be growing.
	if info, err = f.Stat(); err == nil {
		err = check(name, info, limit)
	}
	if err != nil {
		return nil, err
	}
	return readAll(f, info.Size(), limit)
}

// ReadOrPipe is like [Read], but also reads a pipe to its end, for as long as that takes.
// It is for a file that a person has just named, such as /dev/stdin.
func ReadOrPipe(name string, limit int64) ([]byte, error) {
	if info, err := os.Stat(name); err != nil || info.Mode().Type() != fs.ModeNamedPipe {
		return Read(name, limit)
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return readAll(f, 0, limit)
}

func readAll(f *os.File, expected, limit int64) ([]byte, error) {
	content := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	if n, err := content.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
		return nil, err
	} else if n > limit {
		return nil, refusal(f.Name(), TooLargeError(limit))
	}
	return content.Bytes(), nil
}

func check(name string, info fs.FileInfo, limit int64) error {
	switch {
	case info.IsDir():
		return refusal(name, ErrFolder)
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) != 0:
		// Not IsRegular, which on Windows also refuses some files that a sync service keeps.
		return refusal(name, ErrSpecial)
	case info.Size() > limit:
		return refusal(name, TooLargeError(limit))
	}
	return nil
}

func refusal(name string, cause error) error {
	return &fs.PathError{Op: "read", Path: name, Err: cause}
}
