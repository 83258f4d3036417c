package atomicfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

func TestWhatWasWrittenLastIsRead(t *testing.T) {
	name, got := filepath.Join(t.TempDir(), "new", "file"), "default"
	if err := atomicfile.ReadJSON(name, &got); err != nil || got != "default" {
		t.Fatalf("a missing file gave %q and %v", got, err)
	}
	for _, want := range []string{"the longer first", "second"} {
		if err := atomicfile.WriteJSON(name, want); err != nil {
			t.Fatal(err)
		}
		if err := atomicfile.ReadJSON(name, &got); err != nil || got != want {
			t.Fatalf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestAWriteThatFailsLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	taken := filepath.Join(dir, "folder")
	if err := os.Mkdir(taken, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := atomicfile.Write(taken, []byte("text"), 0o600); err == nil {
		t.Error("a file took the place of a folder")
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != 1 {
		t.Errorf("the folder has %v: %v", entries, err)
	}
}
