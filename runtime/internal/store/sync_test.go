package store

import (
	"slices"
	"testing"
)

func TestEachNewLogIsNoticedByItsFirstCommit(t *testing.T) {
	s := openStore(t, t.TempDir())
	seen := map[string]bool{}
	commit := func(run string, count int) {
		t.Helper()
		must(t, s.Commit(Batch{Run: run, Events: events(0, count, chunkSize)}))
		newest := slices.Max(dataFiles(t, s.dir, "*.mem"))
		if followed := s.log.path(s.log.number); followed != newest {
			t.Fatalf("the store syncs %s, and Badger writes to %s", followed, newest)
		}
		seen[newest] = true
	}
	for range 3 {
		commit("large", memtableSize/chunkSize+1)
	}
	commit("small", 1)
	must(t, s.DeleteRuns("large"))
	must(t, s.DeleteRuns("small"))
	commit("small", 1)
	s = reopen(t, s)
	commit("small", 1)
	if len(seen) < 4 {
		t.Errorf("Badger began only these logs: %v", seen)
	}
}
