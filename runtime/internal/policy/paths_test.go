package policy

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newTree makes empty files in a new folder.
func newTree(t *testing.T, names ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range names {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	}
	return dir
}

func TestPathsAreHeldToTheWorkspaceAndTheGlobs(t *testing.T) {
	dir := newTree(t, "src/a.go", "secret/key")
	p := New(Rules{Read: everything, Write: []string{"src/**", "*.md", "./docs/"}}, dir)
	outside := []string{"", "..", "../x", "src/../../x", "missing/../../x", dir + "-other/x", dir + "/../x", "/etc/passwd", "~", "~/.ssh/id", "a\x00b"}
	verdicts{
		Allow: {".", dir, ".env", ".git/config", "src/.hidden/x", "missing/x", "..x", "~lock", "../" + filepath.Base(dir) + "/x"},
		Deny:  outside,
	}.check(t, p, hostabi.OpRead)
	verdicts{
		Allow: {"src/a.go", "./src//new/b.go", "src/.env", "secret/../src/a.go", dir + "/src/a.go", "README.md", "docs/a/b"},
		Deny:  append(outside, ".", "secret/key", "src/../secret/key", "srcs/a.go", "secret/a.md", dir+"/go.mod"),
	}.check(t, p, hostabi.OpWrite)
}

func TestAFolderIsReadOnlyIfAllInItMayBe(t *testing.T) {
	dir := newTree(t, "src/d/.env", "pure/d/a.go", "mixed/a.go", "mixed/d/.env", "flat/a", "flat/d/b")
	verdicts{
		Allow: {"src", "src/d/", "pure", "mixed/a.go"},
		Deny:  {".", "mixed", "mixed/d", "flat", "flat/d"},
	}.check(t, New(Rules{Read: []string{"src/**", "**/*.go", "flat/*"}}, dir), hostabi.OpRead)
	verdicts{Deny: {"."}}.check(t, New(Rules{Read: []string{"*/**"}}, newTree(t, "top", "d/a")), hostabi.OpRead)
	verdicts{Allow: {"."}}.check(t, New(Rules{Read: []string{"**/*"}}, t.TempDir()), hostabi.OpRead)
	verdicts{Deny: {"."}}.check(t, New(Rules{}, t.TempDir()), hostabi.OpRead)
}

func TestLetterCaseCountsAsItDoesOnTheFileSystem(t *testing.T) {
	dir := newTree(t, "secret/key")
	p := New(Rules{Read: []string{"[!s]*/**", "src/**"}}, dir)
	if _, err := os.Stat(filepath.Join(dir, "SECRET")); p.foldCase != (err == nil) {
		t.Errorf("foldCase is %v, yet looking for SECRET gave %v", p.foldCase, err)
	}
	p.foldCase = true
	verdicts{Allow: {"SRC/a"}, Deny: {"secret/key", "Secret/key"}}.check(t, p, hostabi.OpRead)
	p.foldCase = false
	verdicts{Allow: {"Secret/key"}, Deny: {"secret/key", "sRC/a"}}.check(t, p, hostabi.OpRead)
}

func TestTheStrictestOperationDecides(t *testing.T) {
	p := New(Rules{Read: everything}, t.TempDir())
	var (
		read  = hostabi.Operation{Kind: hostabi.OpRead, Target: "a"}
		shell = hostabi.Operation{Kind: hostabi.OpShell, Target: "ls"}
		url   = hostabi.Operation{Kind: hostabi.OpURL, Target: "https://example.com"}
	)
	for _, c := range []struct {
		ops  []hostabi.Operation
		want Decision
	}{
		{nil, Ask},
		{[]hostabi.Operation{read}, Allow},
		{[]hostabi.Operation{shell, read}, Ask},
		{[]hostabi.Operation{read, url, shell}, Deny},
		{[]hostabi.Operation{read, {Kind: hostabi.OpOther}}, Ask},
		{[]hostabi.Operation{{Kind: "teleport"}}, Ask},
	} {
		if got := p.Judge(c.ops); got.Decision != c.want {
			t.Errorf("%v: want %s, got %+v", c.ops, c.want, got)
		}
	}
}
