package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4/y"
)

// Badger cannot read an unclosed write-ahead log without truncating it, so its
// layout is repeated here. After a header of an encryption key's id and a nonce,
// each entry is:
//
//	flags, a user byte, three uvarints (key size, value size, expiry), key, value, CRC-32C
//
// A key ends in the number of its transaction.
const (
	logHeaderSize = 20
	txnSuffixSize = 8
	flagEndsTxn   = 1 << 7
)

// inspectLog returns the first and last transactions that Badger will recover
// from a write-ahead log, or zeros if there is none.
func inspectLog(path string) (first, last uint64, err error) {
	log, err := os.ReadFile(path)
	if err != nil || len(log) < logHeaderSize {
		return 0, 0, err
	}
	if binary.BigEndian.Uint64(log) != 0 {
		return 0, 0, fmt.Errorf("%s has a bad header", filepath.Base(path))
	}
	for rest := log[logHeaderSize:]; ; {
		key, size := readLogEntry(rest)
		if size == 0 {
			return first, last, nil
		}
		if rest[0]&flagEndsTxn != 0 {
			last = y.ParseTs(key)
			if first == 0 {
				first = last
			}
		}
		rest = rest[size:]
	}
}

// readLogEntry returns the key and size of the entry that starts b. The size is
// zero unless the entry is whole.
func readLogEntry(b []byte) (key []byte, size int) {
	start := 2
	var fields [3]uint64
	for i := range fields {
		field, n := binary.Uvarint(b[min(start, len(b)):])
		if n <= 0 || field > uint64(len(b)) {
			return nil, 0
		}
		fields[i], start = field, start+n
	}
	keySize, valueSize := int(fields[0]), int(fields[1])
	end := start + keySize + valueSize
	if keySize <= txnSuffixSize || end+crc32.Size > len(b) ||
		crc32.Checksum(b[:end], castagnoli) != binary.BigEndian.Uint32(b[end:]) {
		return nil, 0
	}
	return b[start : start+keySize], end + crc32.Size
}
