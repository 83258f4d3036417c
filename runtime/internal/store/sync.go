package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// An activeLog follows the log that Badger writes to, in order to finish Badger's sync.
// That is an msync, which covers the log's content on Linux, stops at the drive's cache
// on macOS, and is left out on Windows. Nowhere does it cover the name of a new log.
type activeLog struct {
	data   string
	number int
}

// findActiveLog is for a Badger that has just been opened, and so has synced its folder.
func findActiveLog(data string) (activeLog, error) {
	log := activeLog{data: data}
	files, err := os.ReadDir(data)
	for _, f := range files {
		var number int
		if _, err := fmt.Sscanf(f.Name(), "%d.mem", &number); err == nil {
			log.number = max(log.number, number)
		}
	}
	return log, err
}

func (l *activeLog) path(number int) string {
	return filepath.Join(l.data, fmt.Sprintf("%05d.mem", number))
}

// sync must follow each transaction: Badger begins at most one log between two.
func (l *activeLog) sync() error {
	_, err := os.Lstat(l.path(l.number + 1))
	switch {
	case err == nil:
		l.number++
		err = syncDir(l.data)
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	}
	if err != nil || runtime.GOOS == "linux" {
		return err
	}
	f, err := os.OpenFile(l.path(l.number), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
