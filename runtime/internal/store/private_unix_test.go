//go:build unix

package store

import (
	"os"
	"testing"
)

func TestDataIsPrivateEvenInAFolderThatIsNot(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Chmod(dir, 0o755))
	openStore(t, dir)
	info, err := os.Stat(dataDir(dir))
	must(t, err)
	if mode := info.Mode().Perm(); mode != 0o700 {
		t.Fatalf("the data folder has mode %v", mode)
	}
}
