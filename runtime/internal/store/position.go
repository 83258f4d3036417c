package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

const positionFile = "POSITION"

// A position is the note, outside Badger, of how far Badger has got.
//
// It is rewritten in place after each synced transaction, and itself synced
// only on close. So a kill leaves it exact, and a power cut may leave it behind
// Badger but never ahead. It fits in one sector and cannot be torn.
type position struct {
	file      *os.File
	txn       uint64    // Badger numbers its transactions 1, 2, 3, …
	inspected time.Time // when the store last passed inspection
}

func openPosition(data string) (*position, error) {
	f, err := os.OpenFile(filepath.Join(data, positionFile), os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	record, err := io.ReadAll(io.LimitReader(f, 512))
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	fields, err := unseal(record)
	if err != nil || len(fields) != 16 {
		return nil, errors.Join(fmt.Errorf("%s fails its checksum", positionFile), f.Close())
	}
	return &position{
		file:      f,
		txn:       binary.BigEndian.Uint64(fields),
		inspected: time.Unix(int64(binary.BigEndian.Uint64(fields[8:])), 0),
	}, nil
}

func (p *position) encode() []byte {
	fields := binary.BigEndian.AppendUint64(nil, p.txn)
	return seal(binary.BigEndian.AppendUint64(fields, uint64(p.inspected.Unix())))
}

func (p *position) note(txn uint64) error {
	p.txn = txn
	_, err := p.file.WriteAt(p.encode(), 0)
	return err
}

// trustedBefore returns the time before which a table must have been written
// to be spared another reading in full. That keeps opening quick whatever the
// store's size, while the first opening of each day still finds silent decay.
func (p *position) trustedBefore(now time.Time) time.Time {
	const day, fileTimeGrain = 24 * time.Hour, 2 * time.Second
	if p.inspected.Before(now.Truncate(day)) {
		return time.Time{}
	}
	return p.inspected.Add(-fileTimeGrain)
}

func (p *position) close() error {
	return errors.Join(p.file.Sync(), p.file.Close())
}
