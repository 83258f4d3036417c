//go:build unix

package tools

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/policy"
)

func TestAFIFOBlocksNoTool(t *testing.T) {
	r := newRole(t, open, nil)
	r.must(syscall.Mkfifo(r.path("fifo"), 0o600))
	r.must(syscall.Mkfifo(r.path(".gitignore"), 0o600))
	r.fails("read_file", args{"path": "fifo"}, "pipe")
	r.fails("write_file", args{"path": "fifo", "content": "x"}, "pipe")
	r.fails("edit_file", args{"path": "fifo", "old": "x", "new": "y"}, "pipe")
	r.gets("search", args{"pattern": "x"}, "[no match in 0 files]\n")
}

func TestWriteKeepsModesAndLinks(t *testing.T) {
	r := newRole(t, open, files{"script": "old", "first": "longer old"})
	r.must(os.Chmod(r.path("script"), 0o750))
	r.must(os.Symlink(r.path("script"), r.path("soft")))
	r.must(os.Symlink("new/file", r.path("dangling")))
	r.must(os.Link(r.path("first"), r.path("second")))
	for _, name := range []string{"soft", "dangling", "first"} {
		r.call("write_file", args{"path": name, "content": "new"})
	}
	for _, name := range []string{"script", "new/file", "second"} {
		r.holds(name, "new")
	}
	if info, err := os.Stat(r.path("script")); err != nil || info.Mode() != 0o750 {
		t.Errorf("the mode was not kept: %v, %v", info, err)
	}
}

func TestAReaderNeverSeesHalfAWrite(t *testing.T) {
	r := newRole(t, open, files{"a": "old"})
	reader, err := os.Open(r.path("a"))
	r.must(err)
	defer reader.Close()
	r.call("write_file", args{"path": "a", "content": "new"})
	if got, err := io.ReadAll(reader); string(got) != "old" {
		t.Errorf("the open file changed to %q (%v)", got, err)
	}
	r.holds("a", "new")
}

func TestALinkMadeAfterTheVerdictGainsNothing(t *testing.T) {
	r := newRole(t, policy.Rules{Read: []string{"src/**"}, Write: []string{"src/**"}}, files{"src/a": "", "secret": "key"})
	outside := filepath.Join(t.TempDir(), "file")
	calls := []Call{
		r.prepare("read_file", args{"path": "src/in"}),
		r.prepare("write_file", args{"path": "src/in", "content": "x"}),
		r.prepare("write_file", args{"path": "src/out", "content": "x"}),
	}
	r.must(os.Symlink("../secret", r.path("src/in")))
	r.must(os.Symlink(outside, r.path("src/out")))
	for _, call := range calls {
		if got := call.Run(t.Context()); !got.IsError {
			t.Errorf("%v went through: %+v", call.Operations, got)
		}
	}
	r.gets("search", args{"pattern": "key"}, "[no match in 1 file]\n")
	r.holds("secret", "key")
	if _, err := os.Stat(outside); err == nil {
		t.Error("a file was made outside the workspace")
	}
}
