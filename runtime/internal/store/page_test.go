package store

import (
	"bytes"
	"math"
	"slices"
	"testing"
)

var fuzzedList = runID(1).events()

// readDraft reads a list from the pages that a write holds, without the cost of syncing them.
func readDraft(t *testing.T, w *write, after, last uint64, limit int) ([][]byte, error) {
	txn := w.store.db.NewTransaction(true)
	defer txn.Discard()
	for _, c := range w.pending {
		must(t, txn.Set(c.key, c.value))
	}
	it := scan(txn, fuzzedList)
	defer it.Close()
	return readPages(it, fuzzedList, after, last, limit)
}

func FuzzAListIsReadFromAnyItemHoweverItFallsIntoPages(f *testing.F) {
	f.Add([]byte{0, 0, 0, 1, 0, 0}, uint8(2), uint8(1), uint16(0))
	f.Add([]byte{0xff, 0xe0, 0, 0, 0, 8, 0xff, 0xff, 0, 127, 0, 128}, uint8(9), uint8(2), uint16(1))
	s := openStore(f, f.TempDir())
	f.Fuzz(func(t *testing.T, sizes []byte, perCommit, from uint8, limit uint16) {
		var items [][]byte
		for ; len(sizes) > 1 && len(items) < 200 && sizeOf(items) < 4*chunkSize; sizes = sizes[2:] {
			items = append(items, bytes.Repeat([]byte{byte(len(items))}, int(sizes[0])<<8|int(sizes[1])))
		}
		w, last := s.begin(writeMark), uint64(0)
		for commit := range slices.Chunk(items, int(perCommit)+1) {
			w.putPages(fuzzedList, last, commit)
			last += uint64(len(commit))
		}
		for after := uint64(from) % (last + 1); after < last; {
			got, err := readDraft(t, w, after, last, int(limit)+1)
			if err != nil || len(got) == 0 || !slices.EqualFunc(got, items[after:min(after+uint64(len(got)), last)], bytes.Equal) {
				t.Fatalf("after item %d of %d come %d others: %v", after, last, len(got), err)
			}
			after += uint64(len(got))
		}
	})
}

// Its checksum is sound, as that of a page which was written wrongly would be.
func FuzzAPageGivesTheItemsThatItsKeyPromisesOrAnError(f *testing.F) {
	f.Add([]byte("\x01\x02ab\x00"), uint8(2))
	f.Add([]byte("\x01\x01a\x01b"), uint8(1))
	f.Add([]byte("\x01\x09ab"), uint8(1))
	f.Add([]byte("\x01\x80"), uint8(1))
	f.Add([]byte("\x01\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"), uint8(1))
	f.Add(bytes.Repeat([]byte{0xff}, 11), uint8(1))
	s := openStore(f, f.TempDir())
	f.Fuzz(func(t *testing.T, page []byte, last uint8) {
		w := s.begin(writeMark)
		w.put(fuzzedList.number(uint64(last)), page[:min(len(page), chunkSize)])
		items, err := readDraft(t, w, 0, uint64(last), math.MaxInt)
		if len(items) > int(last) || err == nil && len(items) != int(last) {
			t.Fatalf("a page up to item %d gives %d: %v", last, len(items), err)
		}
		for _, item := range items {
			_, rest, found := bytes.Cut(page, item)
			if page = rest; !found {
				t.Fatalf("%q is not next in the page", item)
			}
		}
	})
}
