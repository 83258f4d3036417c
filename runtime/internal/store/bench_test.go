package store

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/dgraph-io/badger/v4"
)

const benchEventSize = 200

func BenchmarkCommit(b *testing.B) {
	b.Run("bare Badger", func(b *testing.B) {
		db, err := badger.Open(badgerOptions(b.TempDir()))
		must(b, err)
		defer db.Close()
		value := event(1, benchEventSize)
		for n := uint64(0); b.Loop(); n++ {
			must(b, db.Update(func(txn *badger.Txn) error { return txn.Set(runsKey.number(n), value) }))
		}
	})
	for _, count := range []int{1, 100} {
		b.Run(fmt.Sprint(count, " events"), func(b *testing.B) {
			s, batch := openStore(b, b.TempDir()), Batch{Run: "r", Events: events(0, count, benchEventSize)}
			for b.Loop() {
				must(b, s.Commit(batch))
			}
		})
	}
}

func BenchmarkHistory(b *testing.B) {
	for _, count := range []int64{1000, 100_000, 1_000_000} {
		s, batch := openStore(b, b.TempDir()), Batch{Run: "r", Events: events(0, 100, benchEventSize)}
		for range count / 100 {
			must(b, s.Commit(batch))
		}
		must(b, s.Close())

		b.Run(fmt.Sprint(count, " events/first open of the day"), func(b *testing.B) { benchmarkOpen(b, s.dir, time.Hour) })
		b.Run(fmt.Sprint(count, " events/open"), func(b *testing.B) { benchmarkOpen(b, s.dir, -time.Hour) })
		s = openStore(b, s.dir)
		b.Run(fmt.Sprint(count, " events/replay all"), func(b *testing.B) { benchmarkReplay(b, s, 0) })
		b.Run(fmt.Sprint(count, " events/replay last 100"), func(b *testing.B) { benchmarkReplay(b, s, count-100) })
	}
}

// benchmarkOpen dates the tables from now: later ones are read in full.
func benchmarkOpen(b *testing.B, dir string, written time.Duration) {
	for _, path := range dataFiles(b, dir, "*.sst") {
		must(b, os.Chtimes(path, time.Time{}, time.Now().Add(written)))
	}
	for b.Loop() {
		s, err := Open(dir)
		must(b, err)
		b.StopTimer()
		must(b, s.Close())
		b.StartTimer()
	}
}

func benchmarkReplay(b *testing.B, s *Store, after int64) {
	for b.Loop() {
		for _, err := range s.Events("r", after) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
