package tools

import (
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/policy"
)

func hits(names ...string) string { return strings.Join(names, ":1: hit\n") + ":1: hit\n" }

func TestSearchReportsPathLineAndText(t *testing.T) {
	r := newRole(t, open, files{"a.go": "one\r\nTwo\r\n\r\n", "d/b": "two", "binary": "two\x00", ".git/config": "two"})
	r.gets("search", args{"pattern": "(?i)^two$"}, "a.go:2: Two\nd/b:1: two\n")
	r.gets("search", args{"pattern": "^$"}, "a.go:3: \n")
	r.gets("search", args{"pattern": "three"}, "[no match in 2 files]\n")
}

func TestAGlobNarrowsASearch(t *testing.T) {
	r := newRole(t, open, files{"a.go": "hit", "src/a.go": "hit", "src/b.md": "hit", "src/[id]/c.go": "hit", "srcs/d.md": "hit"})
	for glob, want := range map[string]string{
		"*.go":             hits("a.go", "src/[id]/c.go", "src/a.go"),
		"a.go":             hits("a.go", "src/a.go"),
		"./*.go":           hits("a.go"),
		"src/*.{go,md}":    hits("src/a.go", "src/b.md"),
		"src":              hits("src/[id]/c.go", "src/a.go", "src/b.md"),
		"src/[id]/c.go":    hits("src/[id]/c.go"),
		"**/*.md":          hits("src/b.md", "srcs/d.md"),
		r.Dir + "/srcs/**": hits("srcs/d.md"),
		"missing/**":       "[no match in 0 files]\n",
	} {
		r.gets("search", args{"pattern": "hit", "glob": glob}, want)
	}
	r.fails("search", args{"pattern": "hit", "glob": "../**"}, "outside the workspace")
}

func TestSearchSkipsIgnoredFilesUnlessTheyAreNamed(t *testing.T) {
	r := newRole(t, open, files{
		".gitignore": "# note\r\n*.log\r\n!keep.log\n/top\nbuild/\ngen/**\n!gen/kept\n", "d/.gitignore": "local\n!d.log\n", ".git/info/exclude": "mine",
		"a.log": "hit", "keep.log": "hit", "top": "hit", "build/a": "hit", "local": "hit", "mine": "hit", "gen/a": "hit", "gen/kept": "hit",
		"d/top": "hit", "d/build": "hit", "d/local": "hit", "d/d.log": "hit", "d/e.log": "hit",
	})
	r.gets("search", args{"pattern": "hit"}, hits("d/build", "d/d.log", "d/top", "gen/kept", "keep.log", "local"))
	r.gets("search", args{"pattern": "hit", "glob": "build/**"}, hits("build/a"))
}

func TestSearchSeesOnlyWhatTheRoleMayRead(t *testing.T) {
	r := newRole(t, policy.Rules{Read: []string{"src/**/*.go"}}, files{"src/d/a.go": "hit", "src/.env": "hit", "secret/a.go": "hit"})
	r.gets("search", args{"pattern": "hit"}, hits("src/d/a.go"))
	r.gets("search", args{"pattern": "hit", "glob": "src/.env"}, "[no match in 0 files]\n")
}

func TestSearchBoundsItsMatchesAndLongLines(t *testing.T) {
	r := newRole(t, open, files{"many": strings.Repeat("hit\n", 1000), "wide": strings.Repeat("€", pieceBytes/2) + "needle" + strings.Repeat("€", 500) + "\nneedle"})
	if got := r.call("search", args{"pattern": "hit"}).Text; !strings.Contains(got, "many:200: hit\n[stopped after 200 matches") {
		t.Errorf("many matches gave %q", got)
	}
	r.gets("search", args{"pattern": "needle"}, "wide:1: …"+strings.Repeat("€", 34)+"needle"+strings.Repeat("€", 64)+"…\nwide:2: needle\n")
}
