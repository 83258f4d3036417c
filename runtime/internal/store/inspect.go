package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/ristretto/v2/z"
)

// An inspection is what Badger will find in a sound store.
type inspection struct {
	txn        uint64   // every transaction up to this one is there
	disposable []string // files that hold no data
}

// inspect reads Badger's files and changes none. It fails unless they hold
// every transaction up to the acknowledged one; a torn tail after that is no fault.
func inspect(data string, acknowledged uint64, trustedBefore time.Time) (inspection, error) {
	var found inspection
	files, err := os.ReadDir(data)
	if err != nil {
		return found, err
	}
	var logs []string
	unused := acknowledged == 0 // Badger may never have opened it
	for _, f := range files {
		switch path := filepath.Join(data, f.Name()); {
		case filepath.Ext(path) == ".mem":
			logs, unused = append(logs, path), false
		case filepath.Ext(path) == ".sst":
			unused = false
		case filepath.Ext(path) == ".vlog", f.Name() == "DISCARD":
			found.disposable = append(found.disposable, path)
		}
	}

	tables, err := readManifest(data)
	if unused && errors.Is(err, fs.ErrNotExist) {
		return found, nil
	}
	if err != nil {
		return found, err
	}
	for _, id := range tables {
		last, err := inspectTable(data, id, trustedBefore)
		if err != nil {
			return found, err
		}
		found.txn = max(found.txn, last)
	}
	for _, path := range logs {
		first, last, err := inspectLog(path)
		switch {
		case err != nil:
			return found, err
		case last == 0:
			found.disposable = append(found.disposable, path)
		case first > found.txn+1:
			return found, fmt.Errorf("transactions %d to %d, before %s, are missing", found.txn+1, first-1, filepath.Base(path))
		}
		found.txn = max(found.txn, last)
	}
	if found.txn < acknowledged {
		return found, fmt.Errorf("only %d of its %d acknowledged transactions can be read", found.txn, acknowledged)
	}
	return found, inspectKeyRegistry(data)
}

// readManifest returns the ids of the tables in use.
func readManifest(data string) ([]uint64, error) {
	f, err := os.Open(filepath.Join(data, badger.ManifestFilename))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	manifest, _, err := badger.ReplayManifestFile(f, 0, badgerOptions(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", badger.ManifestFilename, err)
	}
	return slices.Sorted(maps.Keys(manifest.Tables)), nil
}

// inspectTable returns the last transaction in a table. It checks the table's
// index, and every block unless the file is older than trustedBefore.
func inspectTable(data string, id uint64, trustedBefore time.Time) (last uint64, err error) {
	f, err := os.Open(table.NewFilename(id, data))
	if err != nil {
		return 0, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	if info.Size() == 0 {
		return 0, fmt.Errorf("%s is empty", info.Name())
	}
	content, err := z.Mmap(f, false, info.Size())
	if err != nil {
		return 0, &fs.PathError{Op: "mmap", Path: f.Name(), Err: err}
	}
	defer func() { err = errors.Join(err, z.Munmap(content)) }()

	err = guard(func() error {
		t, err := table.OpenInMemoryTable(content, id, &table.Options{ChkMode: options.OnBlockRead})
		if err != nil {
			return err
		}
		last = t.MaxVersion()
		if info.ModTime().Before(trustedBefore) {
			return nil
		}
		return t.VerifyChecksum()
	})
	if err != nil {
		// Badger's own account is a dump of offsets, or a nil dereference.
		return 0, fmt.Errorf("%s fails its checksum", info.Name())
	}
	return last, nil
}

func inspectKeyRegistry(data string) error {
	registry, err := badger.OpenKeyRegistry(badger.KeyRegistryOptions{Dir: data, ReadOnly: true})
	if err != nil {
		return fmt.Errorf("%s: %w", badger.KeyRegistryFileName, err)
	}
	return registry.Close()
}
