//go:build unix

package realpath_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

func TestLinksAreFollowedAsTheSystemWould(t *testing.T) {
	top := realpath.Of(t.TempDir())
	if err := os.MkdirAll(top+"/work/deep", 0o700); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"down": "work/deep", "dangling": top + "/new", "loop": "loop", "work/planted": ".."} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Fatal(err)
		}
	}
	// An empty result is a refusal.
	for path, want := range map[string]string{
		"down//file": "work/deep/file", "down/../file": "work/file", "dangling/file": "new/file", "missing/../down": "work/deep",
		"loop": "", "work/planted/file": "", "down/../planted": "",
	} {
		got, ok := realpath.Resolve(top+"/"+path, top+"/work")
		if ok != (want != "") || ok && got != top+"/"+want {
			t.Errorf("%s gave %s and %t, want %q", path, got, ok, want)
		}
	}
}
