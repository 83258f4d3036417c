//go:build unix

package plainfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/plainfile"
)

func TestAPipeOrDeviceIsRefusedWithoutAWait(t *testing.T) {
	pipe, link := filepath.Join(t.TempDir(), "pipe"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(syscall.Mkfifo(pipe, 0o600), os.Symlink("/dev/zero", link)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{pipe, link} {
		if _, err := plainfile.Read(name, limit); !errors.Is(err, plainfile.ErrSpecial) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestANamedPipeIsReadUpToItsLimit(t *testing.T) {
	for size, want := range map[int]error{limit: nil, limit + 1: plainfile.TooLargeError(limit)} {
		pipe, written := filepath.Join(t.TempDir(), "pipe"), make(chan error, 1)
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		go func() { written <- os.WriteFile(pipe, make([]byte, size), 0o600) }()
		if got, err := plainfile.ReadOrPipe(pipe, limit); !errors.Is(err, want) || err == nil && len(got) != size {
			t.Fatalf("a pipe of %d bytes gave %d and %v", size, len(got), err)
		}
		if err := <-written; err != nil {
			t.Fatal(err)
		}
	}
}
