package store

import (
	"math"
	"os"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

// These sizes are part of the format: Badger dies replaying a log that was
// written for a larger memtable.
const (
	memtableSize = 4 << 20  // a transaction holds 15% of this
	chunkSize    = 64 << 10 // the largest value
)

func badgerOptions(data string) badger.Options {
	o := badger.DefaultOptions(data)
	o.SyncWrites = true
	o.Logger = nil
	o.MetricsEnabled = false
	o.BypassLockGuard = true  // The store's lock is taken earlier, to cover inspection.
	o.DetectConflicts = false // Transactions take turns.

	o.MemTableSize = memtableSize
	o.NumMemtables = 1
	o.BaseTableSize = memtableSize
	o.BlockSize = 16 << 10
	o.BloomFalsePositive = 0 // Reads are seeks, which use no filter.
	o.Compression = options.None
	o.BlockCacheSize = 0
	o.ChecksumVerificationMode = options.OnBlockRead

	// The value log stays empty: a power cut can lose a value there and keep its key.
	o.ValueThreshold = 2 * chunkSize
	o.ValueLogFileSize = 1 << 20

	// The store decides when to compact; see compact.go.
	o.NumCompactors = 0
	o.MaxLevels = 2
	o.NumLevelZeroTables = 1
	o.NumLevelZeroTablesStall = math.MaxInt32
	return o
}

// openBadger first removes the files that inspection found to hold nothing.
// Badger makes them anew, and refuses to open some that a kill left half made.
func openBadger(data string, disposable []string) (*badger.DB, error) {
	for _, path := range disposable {
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return badger.Open(badgerOptions(data))
}
