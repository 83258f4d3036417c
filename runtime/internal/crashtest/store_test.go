//go:build linux

package crashtest

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"github.com/agentrt/agentrt/runtime/internal/store"
)

func TestStoreThatCannotBeTrustedIsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	truncate := func(data []byte) []byte { return data[:written(data)/2] }
	flip := func(data []byte) []byte {
		data[written(data)/2] ^= 1
		return data
	}
	newer := func([]byte) []byte { return []byte("agentrt store format 999\n") }

	tr := newTrial(t)
	h, release := tr.runUntil(8)
	h.kill()
	release()
	// A killed host leaves its transactions in a log.
	tr.wantRefused("*.mem", truncate, "the store is damaged")
	tr.wantRefused("*.mem", flip, "the store is damaged")
	// The first command that opens and closes the store makes a table of that.
	tr.audit()
	tr.wantRefused("*.sst", truncate, "the store is damaged")
	tr.wantRefused("*.sst", flip, "the store is damaged")
	tr.wantRefused("FORMAT", newer, "newer agentrt")
	tr.finish()
}

// written leaves out the zeros with which a log is made.
func written(data []byte) int { return len(bytes.TrimRight(data, "\x00")) }

// wantRefused edits one of the store's files, tries the commands, and puts it back.
func (tr trial) wantRefused(pattern string, edit func([]byte) []byte, cause string) {
	t := tr.t
	t.Helper()
	files, err := filepath.Glob(filepath.Join(tr.store(), "data", pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("the store has no %s: %v", pattern, err)
	}
	sound, err := os.ReadFile(files[0])
	must(t, err)
	must(t, os.WriteFile(files[0], edit(slices.Clone(sound)), 0o600))

	before := fingerprint(t, tr.store())
	for _, args := range [][]string{{"run"}, {"run", "--fresh"}, {"status"}, {"send", "ann", "Hello."}} {
		tr.start(args...).expect(2, tr.store(), cause)
	}
	if !maps.Equal(before, fingerprint(t, tr.store())) {
		t.Fatalf("the store was changed after its %s was refused", pattern)
	}
	must(t, os.WriteFile(files[0], sound, 0o600))
}

func fingerprint(t *testing.T, dir string) map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		sums[path] = sha256.Sum256(data)
		return err
	}))
	return sums
}

func TestDamagedCheckpointsFallBack(t *testing.T) {
	t.Parallel()
	tr := newTrial(t)
	h, release := tr.runUntil(1)
	h.kill()
	release()
	// A few large events, which the next host did not write, make a checkpoint due.
	for range 10 {
		tr.start("send", "ann", strings.Repeat("x", 110<<10)).expect(0)
	}
	h, release = tr.runUntil(2)
	h.signal(syscall.SIGTERM)
	h.until("stop", func() bool { return tr.status().Stopping })
	h.signal(syscall.SIGTERM)
	h.expect(3)
	release()
	checkpoints := tr.checkpoints()
	if len(checkpoints) == 0 {
		t.Fatal("no checkpoint was written")
	}
	want := tr.start("status", "--json").expect(0)

	// A newer checkpoint that passes its checksum, and is no state.
	older := checkpoints[0]
	tr.withStore(func(st *store.Store, run string) {
		must(t, st.SaveCheckpoint(run, older.Seq+1, older.Version, older.State[:len(older.State)/2]))
	})
	tr.start("status", "--json").expect(0, want)

	// And now neither passes its checksum.
	flipWithin(t, tr.store(), older.State[:200])
	if sound := tr.checkpoints(); len(sound) > 0 {
		t.Fatalf("the checkpoint at %d was not damaged", sound[0].Seq)
	}
	tr.start("status", "--json").expect(0, want)
	tr.finish()
}

// flipWithin flips a bit of each value that holds part. It goes through Badger,
// whose own checksums would otherwise condemn the whole store.
func flipWithin(t *testing.T, dir string, part []byte) {
	o := badger.DefaultOptions(filepath.Join(dir, "data")).WithLogger(nil).WithNumCompactors(0).WithMaxLevels(2).
		WithCompression(options.None).WithMemTableSize(4 << 20).WithValueThreshold(128 << 10).WithValueLogFileSize(1 << 20)
	db, err := badger.Open(o)
	must(t, err)
	err = db.Update(func(txn *badger.Txn) error {
		it := txn.NewIterator(badger.DefaultIteratorOptions)
		defer it.Close()
		for it.Rewind(); it.Valid(); it.Next() {
			value, err := it.Item().ValueCopy(nil)
			if at := bytes.Index(value, part); at >= 0 {
				value[at+len(part)/2] ^= 1
				err = txn.Set(it.Item().KeyCopy(nil), value)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	must(t, errors.Join(err, db.Close()))
}
