//go:build unix

package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
)

// newLinkedTree returns a folder whose ws is a workspace full of links.
func newLinkedTree(t *testing.T) string {
	home, err := filepath.EvalSymlinks(newTree(t, "ws/src/d/a", "ws/secret/key", "other/file"))
	must(t, err)
	for name, target := range map[string]string{
		"alias": "ws", "ws/deep": "src/d", "ws/src/hidden": "../secret", "ws/src/out": home + "/other", "ws/src/abs": home + "/alias/src/d",
		"ws/src/gone": "../../other/new", "ws/src/later": "d/new", "ws/src/chain": "gone", "ws/src/loop": "loop",
	} {
		must(t, os.Symlink(target, filepath.Join(home, name)))
	}
	return home
}

func TestALinkIsJudgedByWhereItLeads(t *testing.T) {
	home := newLinkedTree(t)
	for _, workspace := range []string{home + "/ws", home + "/alias"} {
		p := New(Rules{Write: []string{"src/**"}, Shell: Deny, ShellAllow: []string{"echo"}}, workspace)
		verdicts{
			Allow: {"deep/a", "src/abs/a", "src/later", home + "/ws/src/a", home + "/alias/src/a"},
			Deny: {
				"src/hidden/key", "src/hidden/new", "src/out", "src/out/file", "src/out/../a", "src/gone", "src/gone/a", "src/chain",
				"src/loop", "src/missing/../out/file", "deep/../a",
			},
		}.check(t, p, hostabi.OpWrite)
		verdicts{Allow: {"echo > deep/a"}, Deny: {"echo > src/gone"}}.check(t, p, hostabi.OpShell)
	}
}

func TestAnAllowedPathLeadsWhereTheGlobsSay(t *testing.T) {
	home := newLinkedTree(t)
	p := New(Rules{Read: []string{"src/**"}}, home+"/alias")
	random, allowed := newRandom(), 0
	for range 2000 {
		path := pick(random, "src", "src", "deep", home+"/ws/src", "..")
		for range random.IntN(5) {
			path += "/" + pick(random, "..", "..", ".", "src", "d", "a", "hidden", "key", "out", "abs", "ws", "alias", "secret", "file")
		}
		full, err := p.absolute(path)
		must(t, err)
		actual, err := filepath.EvalSymlinks(full)
		if err != nil {
			continue
		}
		inside := strings.HasPrefix(actual+"/", home+"/ws/src/")
		switch got := judge(p, hostabi.OpRead, path); {
		case got.Decision == Allow && inside:
			allowed++
		case got.Decision == Allow || inside && !strings.Contains(path, ".."):
			t.Fatalf("%s leads to %s, yet got %+v", path, actual, got)
		}
	}
	if allowed < 100 {
		t.Errorf("only %d paths were allowed, too few to tell", allowed)
	}
}
