package engine

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/store"
)

func TestDecayCostsACheckpointOnlyTimeAndFailsAJournal(t *testing.T) {
	dir := t.TempDir()
	st, state := aged(t, dir, 1)
	said, saved := bytes.Repeat([]byte("j"), 200<<10), bytes.Repeat([]byte("c"), 200<<10)
	ok(t, Amend(st, state, org.Report{Origin: org.Origin{Role: "lead", Session: 1}, Action: hostabi.Text{Body: said}}))
	ok(t, st.SaveCheckpoint("r", state.Seq, org.SnapshotVersion, saved))
	ok(t, st.Close())
	st, err := store.Open(dir)
	ok(t, err)
	defer st.Close()

	// The store has passed inspection, so it is its reader that meets the damage.
	decay := func(within []byte) {
		tables, err := filepath.Glob(filepath.Join(dir, "data", "*.sst"))
		ok(t, err)
		content, err := os.ReadFile(tables[0])
		ok(t, err)
		table, err := os.OpenFile(tables[0], os.O_WRONLY, 0)
		ok(t, err)
		_, err = table.WriteAt([]byte{0}, int64(bytes.LastIndex(content, within[:40<<10])))
		ok(t, errors.Join(err, table.Close()))
	}
	decay(saved)
	if loaded, err := Load(t.Context(), st, "r", Latest); err != nil || loaded.Seq != state.Seq {
		t.Errorf("without its checkpoint the run loads as %v: %v", loaded, err)
	}
	decay(said)
	if _, err := Load(t.Context(), st, "r", Latest); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("a damaged journal gave %v", err)
	}
}
