package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Format is the version of the layout on disk that this build reads and writes.
const Format = 1

// Every format keeps this file and line, so that any build can tell whether a
// store is too new for it without opening Badger.
const (
	formatFile = "FORMAT"
	formatLine = "agentrt store format %d\n"
)

// checkFormat accepts a store of the current format. It runs under the lock
// and before anything else is read, which makes it the place to migrate an
// older format: build the new data folder aside and swap it in, as create does.
func checkFormat(dir string) error {
	text, err := os.ReadFile(filepath.Join(dataDir(dir), formatFile))
	if err != nil {
		return unreadable(dir, err)
	}
	var format int
	if _, err := fmt.Sscanf(string(text), formatLine, &format); err != nil || format < 1 {
		return damaged(dir, fmt.Errorf("%s names no format", formatFile))
	}
	if format > Format {
		return fmt.Errorf("%s: %w: its format is %d, and this build reads up to %d\n  upgrade agentrt",
			dir, ErrNewer, format, Format)
	}
	return nil
}

// create makes an empty store. It appears by one rename, so a kill leaves the
// store either missing or whole.
func create(dir string) error {
	draft := dataDir(dir) + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := os.Mkdir(draft, 0o700); err != nil {
		return err
	}
	err := errors.Join(
		writeSynced(filepath.Join(draft, formatFile), fmt.Appendf(nil, formatLine, Format)),
		writeSynced(filepath.Join(draft, positionFile), new(position).encode()),
		syncDir(draft),
	)
	if err != nil {
		return err
	}
	if err := os.Rename(draft, dataDir(dir)); err != nil {
		return err
	}
	return errors.Join(syncDir(dir), syncDir(filepath.Dir(filepath.Clean(dir))))
}

func writeSynced(path string, content []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	return errors.Join(err, f.Sync(), f.Close())
}

func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // It has no such call.
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
