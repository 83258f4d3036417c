package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err, want error, mentions ...string) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %q", err, want)
	}
	for _, text := range mentions {
		if !strings.Contains(err.Error(), text) {
			t.Fatalf("error %q does not mention %q", err, text)
		}
	}
}

func openStore(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func reopen(t testing.TB, s *Store) *Store {
	t.Helper()
	must(t, s.Close())
	return openStore(t, s.dir)
}

// event returns the event that tests store at seq, padded by size bytes.
func event(seq int64, size int) []byte {
	return fmt.Appendf(nil, `{"seq":%d,"text":"%s"}`, seq, strings.Repeat(string(rune('a'+seq%26)), size))
}

func events(after int64, count, size int) (list [][]byte) {
	for i := range int64(count) {
		list = append(list, event(after+1+i, size))
	}
	return list
}

func readEvents(s *Store, run string, after int64) (list [][]byte, err error) {
	for event, err := range s.Events(run, after) {
		if err != nil {
			return list, err
		}
		list = append(list, event)
	}
	return list, nil
}

func wantEvents(t testing.TB, s *Store, run string, after int64, want [][]byte) {
	t.Helper()
	got, err := readEvents(s, run, after)
	must(t, err)
	if !slices.EqualFunc(got, want, bytes.Equal) {
		t.Fatalf("run %s after %d: the %d events read are not the %d committed", run, after, len(got), len(want))
	}
}

func wantEntries(t testing.TB, s *Store, conversation string, want ...Entry) {
	t.Helper()
	got, err := s.Conversation("r", conversation)
	must(t, err)
	if !slices.EqualFunc(got, want, func(a, b Entry) bool {
		return a.Conversation == b.Conversation && bytes.Equal(a.Meta, b.Meta) && bytes.Equal(a.Body, b.Body)
	}) {
		t.Fatalf("conversation %s: the %d entries read are not the %d committed", conversation, len(got), len(want))
	}
}

func wantRuns(t testing.TB, s *Store, want ...string) {
	t.Helper()
	got, err := s.Runs()
	must(t, err)
	if !slices.Equal(got, want) {
		t.Fatalf("got runs %q, want %q", got, want)
	}
}

func TestRunsAreListedInOrderOfCreation(t *testing.T) {
	s := openStore(t, t.TempDir())
	for _, run := range []string{"z", "a", "z", "m"} {
		must(t, s.Commit(Batch{Run: run}))
	}
	wantRuns(t, s, "z", "a", "m")
	wantRuns(t, reopen(t, s), "z", "a", "m")
}

func TestEventsAreReadFromAnySeq(t *testing.T) {
	s := openStore(t, t.TempDir())
	var all [][]byte
	for _, size := range []int{10, chunkSize / 3, 0, 3 * chunkSize, 10} {
		batch := events(int64(len(all)), 5, size)
		must(t, s.Commit(Batch{Run: "r", Events: batch}))
		must(t, s.Commit(Batch{Run: "other", Events: events(0, 1, 1)}))
		all = append(all, batch...)
		s = reopen(t, s)
	}
	for after := range len(all) + 2 {
		wantEvents(t, s, "r", int64(after), all[min(after, len(all)):])
	}
	if last, err := s.LastSeq("r"); err != nil || last != 25 {
		t.Fatalf("LastSeq = %d, %v, want 25", last, err)
	}
}

func TestConversationsKeepApartAndContinueAfterReopening(t *testing.T) {
	first := Entry{"dev/1", []byte("user"), []byte("hello")}
	other := Entry{"dev/10", nil, []byte("no meta")}
	empty := Entry{Conversation: "dev/1"}
	large := Entry{"dev/1", []byte("tool"), event(1, 1<<20)}

	s := openStore(t, t.TempDir())
	must(t, s.Commit(Batch{Run: "r", Entries: []Entry{first, other, empty}}))
	s = reopen(t, s)
	must(t, s.Commit(Batch{Run: "r", Entries: []Entry{large}}))
	must(t, s.Commit(Batch{Run: "r", Entries: []Entry{first}}))

	wantEntries(t, s, "dev/1", first, empty, large, first)
	wantEntries(t, s, "dev/10", other)
	wantEntries(t, s, "dev")
}

func TestUnknownRunReadsAsEmpty(t *testing.T) {
	s := openStore(t, t.TempDir())
	wantEvents(t, s, "r", 0, nil)
	wantEntries(t, s, "dev/1")
	for c, err := range s.Checkpoints("r") {
		t.Fatalf("got checkpoint %v, %v", c, err)
	}
	wantRuns(t, s)
}

func TestHugeBatches(t *testing.T) {
	var entries []Entry
	for i := range 10_000 {
		entries = append(entries, Entry{Conversation: fmt.Sprint("dev/", i), Body: event(int64(i), 1)})
	}
	for name, batch := range map[string]func() Batch{
		"one event of 100 MB":  func() Batch { return Batch{Events: events(0, 1, 100<<20)} },
		"100,000 events":       func() Batch { return Batch{Events: events(0, 100_000, 50)} },
		"10,000 conversations": func() Batch { return Batch{Entries: entries} },
	} {
		t.Run(name, func(t *testing.T) {
			s, b := openStore(t, t.TempDir()), batch()
			b.Run = "r"
			must(t, s.Commit(b))
			s = reopen(t, s)
			wantEvents(t, s, "r", 0, b.Events)
			for i := 0; i < len(b.Entries); i += 97 {
				wantEntries(t, s, b.Entries[i].Conversation, b.Entries[i])
			}
			if _, valueLog := s.db.Size(); valueLog > logHeaderSize {
				t.Fatalf("the value log holds %d bytes", valueLog)
			}
		})
	}
}

func TestReadersBesideTheWriterSeeWholeBatches(t *testing.T) {
	const batches, each, size = 8, 4, txnLimit / 2
	s := openStore(t, t.TempDir())
	var writers sync.WaitGroup
	defer writers.Wait()
	for i := range int64(batches) {
		b := Batch{Run: "r", Events: events(i*each, each, size)}
		for _, e := range b.Events {
			b.Entries = append(b.Entries, Entry{Conversation: "dev/1", Body: e})
		}
		committed := make(chan error, 1)
		writers.Go(func() {
			committed <- s.Commit(b)
			if err := s.SaveCheckpoint("r", (i+1)*each, 1, b.Events[0]); err != nil {
				t.Error(err)
			}
		})
		for reading := true; reading; {
			reading = len(committed) == 0
			journal, err := readEvents(s, "r", i*each)
			must(t, err)
			entries, err := s.Conversation("r", "dev/1")
			must(t, err)
			if len(journal)%each != 0 || len(entries)%each != 0 {
				t.Fatalf("saw part of a batch: %d events, %d entries", len(journal), len(entries))
			}
			for _, err := range s.Checkpoints("r") {
				must(t, err)
			}
		}
		must(t, <-committed)
	}
}

func TestClosingEndsAReaderWithAnError(t *testing.T) {
	s := openStore(t, t.TempDir())
	must(t, s.Commit(Batch{Run: "r", Events: events(0, 3, readAhead)}))
	var last error
	for _, last = range s.Events("r", 0) {
		must(t, s.Close())
	}
	wantError(t, last, fs.ErrClosed)
	wantError(t, s.Commit(Batch{Run: "r"}), fs.ErrClosed)
}

func TestBadNamesAreRefusedAndHarmNothing(t *testing.T) {
	s := openStore(t, t.TempDir())
	long := strings.Repeat("x", maxName+1)
	for _, b := range []Batch{{}, {Run: long}, {Run: "r", Entries: []Entry{{Conversation: long}}}} {
		if err := s.Commit(b); err == nil || !strings.Contains(err.Error(), "name") {
			t.Fatalf("got error %v, want one about a name", err)
		}
	}
	must(t, s.Commit(Batch{Run: "good"}))
	wantRuns(t, s, "good")
}

func TestOpenExistingCreatesNothing(t *testing.T) {
	parent := t.TempDir()
	for _, dir := range []string{parent, filepath.Join(parent, "store")} {
		_, err := OpenExisting(dir)
		wantError(t, err, ErrMissing, dir)
	}
	if files, err := os.ReadDir(parent); err != nil || len(files) > 0 {
		t.Fatalf("the folder holds %v, %v", files, err)
	}
}

func TestInterruptedCreationLeavesAMissingStore(t *testing.T) {
	dir := t.TempDir()
	draft := dataDir(dir) + ".new"
	must(t, os.Mkdir(draft, 0o700))
	must(t, os.WriteFile(filepath.Join(draft, formatFile), nil, 0o600))
	_, err := OpenExisting(dir)
	wantError(t, err, ErrMissing)
	wantRuns(t, openStore(t, dir))
}
