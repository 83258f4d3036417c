package store

import (
	"encoding/binary"
	"fmt"

	"github.com/dgraph-io/badger/v4"
)

// A run's events, and each of its conversations, are a list of items numbered
// from 1 and stored in pages. A page is a record of its first item's number and
// then its items, each behind its size. It holds what one commit added, up to
// about a chunk or one larger item, and its key ends in its last item's number,
// so that one seek finds the page of any item.

// putPages appends items to the list that so far ends at last.
func (w *write) putPages(list key, last uint64, items [][]byte) {
	for len(items) > 0 {
		page := binary.AppendUvarint(nil, last+1)
		for {
			page = appendSized(page, items[0])
			items, last = items[1:], last+1
			if len(items) == 0 || len(page)+len(items[0]) > chunkSize-2*recordHeaderSize {
				break
			}
		}
		w.put(list.number(last), page)
	}
}

func appendSized(b, item []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(item))), item...)
}

func cutSized(b []byte) (item, rest []byte, err error) {
	size, n := binary.Uvarint(b)
	if n <= 0 || size > uint64(len(b)-n) {
		return nil, nil, errIncomplete
	}
	end := n + int(size)
	return b[n:end:end], b[end:], nil
}

// splitPage returns the items of a page whose key ends in last.
func splitPage(page []byte, last uint64) (items [][]byte, err error) {
	first, n := binary.Uvarint(page)
	if n <= 0 {
		return nil, errIncomplete
	}
	for rest := page[n:]; len(rest) > 0; {
		var item []byte
		if item, rest, err = cutSized(rest); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if first+uint64(len(items)) != last+1 {
		return nil, fmt.Errorf("its page has %d items from number %d, and should end at %d", len(items), first, last)
	}
	return items, nil
}

// readPages returns the items that follow after, up to last, which must end a
// page. It stops early once it has read limit bytes. With an error come the
// items before the damage.
func readPages(it *badger.Iterator, list key, after, last uint64, limit int) (items [][]byte, err error) {
	for it.Seek(list.number(after + 1)); after < last && limit > 0; {
		if !it.Valid() {
			return items, fmt.Errorf("number %d is missing", after+1)
		}
		end := list.numberIn(it.Item().Key())
		page, err := readRecord(it, list.number(end))
		var held [][]byte
		if err == nil {
			held, err = splitPage(page, end)
		}
		if err != nil {
			return items, fmt.Errorf("number %d: %w", after+1, err)
		}
		if end-after > uint64(len(held)) {
			return items, fmt.Errorf("number %d is missing", after+1)
		}
		items = append(items, held[uint64(len(held))-(end-after):]...)
		after, limit = end, limit-len(page)
	}
	return items, nil
}

// lastNumber returns the number of the last item in a list that h publishes.
// It walks forward, because in reverse Badger reads on past the prefix.
func lastNumber(it *badger.Iterator, list key, h head) (last uint64) {
	for it.Rewind(); it.Valid() && it.Item().Version() <= h.txn; it.Next() {
		last = list.numberIn(it.Item().Key())
	}
	return last
}
