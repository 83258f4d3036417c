package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func fingerprint(t *testing.T, dir string) map[string][sha256.Size]byte {
	t.Helper()
	files, folder := map[string][sha256.Size]byte{}, os.DirFS(dir)
	must(t, fs.WalkDir(folder, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		files[path] = sha256.Sum256(content)
		return err
	}))
	return files
}

func wantUnchanged(t *testing.T, dir string, before map[string][sha256.Size]byte) {
	t.Helper()
	if !maps.Equal(before, fingerprint(t, dir)) {
		t.Fatal("the store was refused, but its files changed")
	}
}

func dataFiles(t testing.TB, dir, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dataDir(dir), pattern))
	must(t, err)
	return paths
}

func rewrite(t *testing.T, path string, edit func([]byte) []byte) {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, edit(content), 0o600))
}

// used returns how much of a file comes before the zeros that pad it.
func used(content []byte) int { return max(len(bytes.TrimRight(content, "\x00")), 1) }

// closedStore returns the folder of a store with two tables and heldSteps steps.
func closedStore(t *testing.T) string {
	s := openStore(t, t.TempDir())
	must(t, s.Commit(stepBatch(1)))
	s = reopen(t, s)
	must(t, s.Commit(stepBatch(2)))
	must(t, s.Commit(stepBatch(3)))
	must(t, s.Close())
	return s.dir
}

// killedStore returns the folder of a store with a table, a log and heldSteps steps more.
func killedStore(t *testing.T) string {
	s := openStore(t, t.TempDir())
	must(t, s.Commit(Batch{Run: "r"}))
	must(t, s.Close())
	c := startChild(t, "hold", s.dir)
	c.await(heldSteps)
	c.kill()
	for _, path := range dataFiles(t, s.dir, "*") {
		// Megabytes of padding would only slow the many copies down.
		if ext := filepath.Ext(path); ext == ".mem" || ext == ".vlog" {
			rewrite(t, path, func(b []byte) []byte { return b[:used(b)+64] })
		}
	}
	return s.dir
}

type injury struct {
	name string
	edit func([]byte) []byte // nil deletes the file
}

func injuries(size int, random *rand.Rand) []injury {
	list := []injury{{name: "deleted"}, {"zeroed", func(b []byte) []byte { return make([]byte, len(b)) }}}
	for _, at := range slices.Compact([]int{0, random.IntN(size), size / 2, max(size-6, 0), size - 1}) {
		bit := byte(1) << random.IntN(8)
		list = append(list,
			injury{fmt.Sprint("cut at ", at), func(b []byte) []byte { return b[:at] }},
			injury{fmt.Sprint("flipped at ", at), func(b []byte) []byte { b[at] ^= bit; return b }})
	}
	return list
}

func TestDamageIsNamedAndLeftAloneOrLosesNothing(t *testing.T) {
	for name, build := range map[string]func(*testing.T) string{"closed": closedStore, "killed": killedStore} {
		original, random := build(t), rand.New(rand.NewPCG(1, 0))
		for _, path := range dataFiles(t, original, "*") {
			content, err := os.ReadFile(path)
			must(t, err)
			file := filepath.Base(path)
			for _, injury := range injuries(used(content), random) {
				t.Run(name+"/"+file+"/"+injury.name, func(t *testing.T) {
					dir := t.TempDir()
					must(t, os.CopyFS(dir, os.DirFS(original)))
					if path := filepath.Join(dataDir(dir), file); injury.edit == nil {
						must(t, os.Remove(path))
					} else {
						rewrite(t, path, injury.edit)
					}
					wantRefusedOrWhole(t, dir)
				})
			}
		}
	}
}

func wantRefusedOrWhole(t *testing.T, dir string) {
	before := fingerprint(t, dir)
	s, err := Open(dir)
	if err != nil {
		// A flipped digit of the format cannot be told from a newer one.
		if !errors.Is(err, ErrNewer) {
			wantError(t, err, ErrDamaged, dir, "backup")
		}
		wantUnchanged(t, dir, before)
		return
	}
	defer func() { must(t, s.Close()) }()
	if steps, err := checkSteps(t, s); steps != heldSteps || err != nil {
		t.Fatalf("the store opened with %d of %d steps, and error %v", steps, heldSteps, err)
	}
}

func setPosition(t *testing.T, dir string, change func(*position)) {
	t.Helper()
	p, err := openPosition(dataDir(dir))
	must(t, err)
	change(p)
	must(t, p.note(p.txn))
	must(t, p.close())
}

func TestTornTailThatWasNeverAcknowledgedIsDropped(t *testing.T) {
	dir := killedStore(t)
	setPosition(t, dir, func(p *position) { p.txn-- })
	rewrite(t, dataFiles(t, dir, "*.mem")[0], func(b []byte) []byte {
		clear(b[used(b)-100:][:50])
		return b
	})
	s := openStore(t, dir)
	must(t, s.Commit(stepBatch(heldSteps)))
	if steps, err := checkSteps(t, reopen(t, s)); steps != heldSteps || err != nil {
		t.Fatalf("got %d steps, %v, want %d", steps, err, heldSteps)
	}
}

func TestPositionLeftBehindLosesNothing(t *testing.T) {
	dir := killedStore(t)
	setPosition(t, dir, func(p *position) { p.txn = 0 })
	if steps, err := checkSteps(t, openStore(t, dir)); steps != heldSteps || err != nil {
		t.Fatalf("got %d steps, %v, want %d", steps, err, heldSteps)
	}
}

func TestFilesHalfMadeByAKillAreNoDamage(t *testing.T) {
	dir := closedStore(t)
	for _, name := range []string{"00009.mem", "000009.vlog", "000009.sst"} {
		must(t, os.WriteFile(filepath.Join(dataDir(dir), name), nil, 0o600))
	}
	if steps, err := checkSteps(t, openStore(t, dir)); steps != heldSteps || err != nil {
		t.Fatalf("got %d steps, %v, want %d", steps, err, heldSteps)
	}
}

func TestDecayInAnOldTableIsFound(t *testing.T) {
	s := openStore(t, t.TempDir())
	all := events(0, 9, chunkSize/2)
	must(t, s.Commit(Batch{Run: "r", Events: all}))
	must(t, s.Commit(Batch{Run: "spare", Events: all}))
	must(t, s.Close())
	path, longAgo := dataFiles(t, s.dir, "*.sst")[0], time.Now().Add(-72*time.Hour)
	rewrite(t, path, func(b []byte) []byte {
		b[bytes.Index(b, all[4])+100] ^= 1
		return b
	})
	must(t, os.Chtimes(path, longAgo, longAgo))

	t.Run("by the first opening of a day", func(t *testing.T) {
		setPosition(t, s.dir, func(p *position) { p.inspected = longAgo.Add(time.Hour) })
		_, err := Open(s.dir)
		wantError(t, err, ErrDamaged, filepath.Base(path))
	})
	t.Run("by a reader, and before a rewrite", func(t *testing.T) {
		setPosition(t, s.dir, func(p *position) { p.inspected = time.Now().Add(time.Hour) })
		s := openStore(t, s.dir)
		got, err := readEvents(s, "r", 0)
		wantError(t, err, ErrDamaged, "run r", "number 5")
		if !slices.EqualFunc(got, all[:4], bytes.Equal) {
			t.Fatalf("read %d events before the damage, want 4", len(got))
		}
		wantError(t, s.DeleteRuns("spare"), ErrDamaged, filepath.Base(path))
		wantError(t, s.Commit(Batch{Run: "new"}), ErrDamaged)
	})
}

func TestMissingPageIsAGapNotSilence(t *testing.T) {
	s := openStore(t, t.TempDir())
	for n := range int64(3) {
		must(t, s.Commit(stepBatch(n+1)))
	}
	h, _ := s.runs.get("r")
	w := s.begin(writeMark)
	w.delete(h.id.events().number(2*stepEvents).chunk(0), h.id.conversation("dev/1").number(2).chunk(0))
	must(t, w.finish())

	_, err := readEvents(s, "r", 0)
	wantError(t, err, ErrDamaged, "number 4 is missing")
	_, err = s.Conversation("r", "dev/1")
	wantError(t, err, ErrDamaged, "dev/1", "number 2 is missing")
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	dir := closedStore(t)
	rewrite(t, filepath.Join(dataDir(dir), formatFile), func([]byte) []byte { return fmt.Appendf(nil, formatLine, Format+1) })
	before := fingerprint(t, dir)
	_, err := Open(dir)
	wantError(t, err, ErrNewer, dir, "upgrade")
	wantUnchanged(t, dir, before)
}

func TestALogThatFollowsALostTableIsRefused(t *testing.T) {
	dir := killedStore(t)
	const header = 8 // what is left is a sound list of no tables
	rewrite(t, dataFiles(t, dir, "MANIFEST")[0], func(b []byte) []byte { return b[:header] })
	before := fingerprint(t, dir)
	_, err := Open(dir)
	wantError(t, err, ErrDamaged, "are missing")
	wantUnchanged(t, dir, before)
}

// No test can cut the power, and a kill leaves the system to write what was not synced.
func TestBadgerIsSetToOutlastAPowerCut(t *testing.T) {
	if o := openStore(t, t.TempDir()).db.Opts(); !o.SyncWrites || o.ValueThreshold <= chunkSize {
		t.Errorf("it syncs: %t; values from %d bytes go to the value log", o.SyncWrites, o.ValueThreshold)
	}
}
