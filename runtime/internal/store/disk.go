package store

import (
	"fmt"
	"sync"
	"time"

	usage "github.com/shirou/gopsutil/v3/disk"
)

// Badger writes through mapped files, so a full disk is not an error to it but
// a fatal signal. The store keeps clear of that by these marks of free space.
const (
	// reserveMark is what opening, closing and deleting need: room to write a
	// full log out as a table.
	reserveMark = 3 * memtableSize
	// writeMark is where commits and checkpoints stop. The reserve outlasts
	// whatever Badger has yet to write by then.
	writeMark = 2 * reserveMark
	// pauseMark is where a run should pause, with room left to record that.
	pauseMark = 2 * writeMark
)

// A measurement of free space is used this long, while it shows this much.
const (
	measurementLife = 100 * time.Millisecond
	plentyOfRoom    = 256 << 20
)

// A disk tracks the free space under a store.
type disk struct {
	dir string

	mu       sync.Mutex
	free     int64 // as measured, less what was written since
	measured time.Time
}

// Room returns the bytes free on the store's disk, and how many a run needs to
// go on. Below that, small commits still succeed for a good while.
func (s *Store) Room() (free, needed int64, err error) {
	s.disk.mu.Lock()
	defer s.disk.mu.Unlock()
	err = s.disk.measure()
	return s.disk.free, pauseMark, err
}

// admit fails unless all of a write of size bytes fits, so that none is begun in vain.
func (d *disk) admit(size int64) error {
	if size < txnLimit {
		return nil // Its one transaction is checked anyway.
	}
	return d.require(size + writeMark)
}

// require measures the disk, and fails unless it has needed bytes free.
func (d *disk) require(needed int64) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.measure(); err != nil {
		return err
	}
	return d.check(needed)
}

// spend accounts for writing size bytes, and fails unless that leaves mark free.
func (d *disk) spend(size, mark int64) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.free < plentyOfRoom || time.Since(d.measured) > measurementLife {
		if err := d.measure(); err != nil {
			return err
		}
	}
	if err := d.check(size + mark); err != nil {
		return err
	}
	d.free -= 2 * size // Once in the log, and once in a table.
	return nil
}

func (d *disk) measure() error {
	stat, err := usage.Usage(d.dir)
	if err != nil {
		return failure(d.dir, fmt.Errorf("measuring free space: %w", err))
	}
	d.free, d.measured = int64(stat.Free), time.Now()
	return nil
}

func (d *disk) check(needed int64) error {
	if d.free >= needed {
		return nil
	}
	const mib = 1 << 20
	return fmt.Errorf("%s: %w: %d MiB free, %d MiB needed\n  free some space on it, then try again",
		d.dir, ErrDiskFull, d.free/mib, (needed+mib-1)/mib)
}
