package store

import (
	"os"
	"testing"
)

func wantTablesUnder(t *testing.T, s *Store, limit int64) {
	t.Helper()
	var size int64
	for _, path := range dataFiles(t, s.dir, "*.sst") {
		info, err := os.Stat(path)
		must(t, err)
		size += info.Size()
	}
	if size >= limit {
		t.Fatalf("the tables take %d bytes, want under %d", size, limit)
	}
}

func TestDeletingRunsFreesTheirSpace(t *testing.T) {
	s := openStore(t, t.TempDir())
	var kept [][]byte
	for i := range int64(3) {
		must(t, s.Commit(Batch{Run: "first", Events: events(i*50, 50, chunkSize)}))
		kept = append(kept, event(i+1, 10))
		must(t, s.Commit(Batch{Run: "kept", Events: kept[i:]}))
		must(t, s.Commit(Batch{Run: "last", Entries: []Entry{{"dev/1", nil, event(i, 1<<20)}}}))
		must(t, s.SaveCheckpoint("first", i, 1, stepState(i)))
	}
	must(t, s.DeleteRuns("first", "unknown"))
	wantTablesUnder(t, s, 4<<20)
	must(t, s.DeleteRuns("last"))
	wantTablesUnder(t, s, chunkSize)

	must(t, s.Commit(Batch{Run: "first", Events: kept[:1]}))
	s = reopen(t, s)
	wantRuns(t, s, "kept", "first")
	wantEvents(t, s, "kept", 0, kept)
	wantEvents(t, s, "first", 0, kept[:1])

	must(t, s.DeleteRuns("kept", "first"))
	wantRuns(t, reopen(t, s))
}

func TestReaderOfADeletedRunIsToldSo(t *testing.T) {
	s := openStore(t, t.TempDir())
	must(t, s.Commit(Batch{Run: "r", Events: events(0, 2, readAhead)}))
	var last error
	for _, last = range s.Events("r", 0) {
		must(t, s.DeleteRuns("r"))
	}
	if want := "store " + s.dir + ": run r was deleted while it was being read"; last == nil || last.Error() != want {
		t.Fatalf("got error %v, want %q", last, want)
	}
}

func TestCompactionFreesOldCheckpoints(t *testing.T) {
	s := storeWithEvents(t)
	for seq := int64(1); seq < 90; seq++ {
		saveCheckpoints(t, s, seq)
	}
	s = reopen(t, s)
	s.compactInLull()
	wantTablesUnder(t, s, memtableSize)
	saveCheckpoints(t, s, 90)
	s = reopen(t, s)
	wantCheckpoints(t, s, "90", "89")
	wantEvents(t, s, "r", 0, events(0, 100, 1))
}

func TestManyShortOpeningsLeaveFewFiles(t *testing.T) {
	const openings = maxFragments + 5
	s := openStore(t, t.TempDir())
	for i := range int64(openings) {
		must(t, s.Commit(Batch{Run: "r", Events: events(i, 1, 1)}))
		s = reopen(t, s)
	}
	if files := dataFiles(t, s.dir, "*"); len(files) > 15 {
		t.Fatalf("the store has %d files", len(files))
	}
	wantEvents(t, s, "r", 0, events(0, openings, 1))
}
