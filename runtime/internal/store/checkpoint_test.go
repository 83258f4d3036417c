package store

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
)

func saveCheckpoints(t *testing.T, s *Store, seqs ...int64) {
	t.Helper()
	for _, seq := range seqs {
		must(t, s.SaveCheckpoint("r", seq, int(seq)+100, stepState(seq)))
	}
}

// wantCheckpoints takes the seq of each checkpoint, or "damaged".
func wantCheckpoints(t *testing.T, s *Store, want ...string) {
	t.Helper()
	var got []string
	for c, err := range s.Checkpoints("r") {
		if errors.Is(err, ErrDamaged) {
			got = append(got, "damaged")
			continue
		}
		must(t, err)
		if c.Version != int(c.Seq)+100 || !bytes.Equal(c.State, stepState(c.Seq)) {
			t.Fatalf("the checkpoint at %d does not read as it was saved", c.Seq)
		}
		got = append(got, fmt.Sprint(c.Seq))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got checkpoints %v, want %v", got, want)
	}
}

func storeWithEvents(t *testing.T) *Store {
	s := openStore(t, t.TempDir())
	must(t, s.Commit(Batch{Run: "r", Events: events(0, 100, 1)}))
	return s
}

func TestNewestTwoCheckpointsAreKept(t *testing.T) {
	s := storeWithEvents(t)
	saveCheckpoints(t, s, 1, 2, 3)
	wantCheckpoints(t, s, "3", "2")
	s = reopen(t, s)
	saveCheckpoints(t, s, 4)
	wantCheckpoints(t, s, "4", "3")
}

func TestDamagedCheckpointFallsBack(t *testing.T) {
	for name, damage := range map[string]func(*write, key){
		"changed":    func(w *write, k key) { w.add(change{k.chunk(1), make([]byte, chunkSize)}) },
		"incomplete": func(w *write, k key) { w.delete(k.chunk(1)) },
		"headless":   func(w *write, k key) { w.delete(k.chunk(0)) },
	} {
		t.Run(name, func(t *testing.T) {
			s := storeWithEvents(t)
			saveCheckpoints(t, s, 1)
			stamp := s.nextTxn()
			saveCheckpoints(t, s, 2)
			h, _ := s.runs.get("r")
			w := s.begin(writeMark)
			damage(w, h.id.checkpoints().number(stamp))
			must(t, w.finish())
			wantCheckpoints(t, reopen(t, s), "damaged", "1")
		})
	}
}

func TestDamagedCheckpointIndexIsReplacedByTheNextSave(t *testing.T) {
	s := storeWithEvents(t)
	saveCheckpoints(t, s, 1)
	h, _ := s.runs.get("r")
	w := s.begin(writeMark)
	w.add(change{h.id.checkpointIndex().chunk(0), []byte("not an index")})
	must(t, w.finish())
	wantCheckpoints(t, s, "damaged")
	saveCheckpoints(t, s, 2)
	wantCheckpoints(t, s, "2")
}

func TestCheckpointAheadOfTheJournalIsRefused(t *testing.T) {
	s := storeWithEvents(t)
	if s.SaveCheckpoint("r", 101, 1, nil) == nil || s.SaveCheckpoint("unknown", 0, 1, nil) == nil {
		t.Fatal("a checkpoint of uncommitted events was saved")
	}
	wantCheckpoints(t, s)
}
