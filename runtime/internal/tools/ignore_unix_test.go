//go:build unix

package tools

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/policy"
)

// unsettled matches the ignore files on which git is no guide: a binary one, and two stars
// beside anything but a plain slash, which its manual and its code read differently.
var unsettled = regexp.MustCompile(`\x00|[^/*\n]\*\*|\*\*\\/`)

func FuzzTheFilesLeftOutAreThoseThatGitIgnores(f *testing.F) {
	for _, seed := range [][2]string{
		{"\uFEFFb\r\n# c\n\n*.c  \n", "!b\n/a"},
		{"a/**\n!a/b\n**/c/\n", ""},
		{"*\n!*/\n!a/**/b\n", "!?"},
		{"/*/a*b\n***/0", "a/\n"},
		{`b\ ` + "\n" + `\#` + "\n" + `\!` + "\n" + `\\`, `b\`},
		{"{b,c}", `\{b,c\}`},
		{strings.Repeat(`\{,\}`, 60) + "x", strings.Repeat("**/*", 60) + "x"},
		{"[[:digit:]]\n[]]\n[a-]", "[^a-b]\n![[:punct:]]"},
		{"a[!x]b\n[c-a]\n[[:nothing:]b]\n[b", "??\n" + `[\]-b]`},
	} {
		f.Add(seed[0], seed[1])
	}
	dir := f.TempDir()
	git := func(t testing.TB, args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %s: %v", args[0], err)
		}
		return string(out)
	}
	write := func(t testing.TB, name, text string) {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	git(f, "init", "--quiet", "--template=")
	for _, folder := range []string{".", "a", "a/a", "a/a/c"} {
		for _, name := range []string{"b", "ab", "b.c", "b ", "0", "Z", "#", "!", "-", "]", "*", `\`, "{b,c}", "ß"} {
			write(f, filepath.Join(folder, name), "")
		}
	}
	o := Options{Dir: dir, Policy: policy.New(open, dir)}

	f.Fuzz(func(t *testing.T, top, below string) {
		if unsettled.MatchString(top+"\n"+below) || max(len(top), len(below)) > maxIgnoreRule {
			return
		}
		write(t, ".gitignore", top)
		write(t, "a/.gitignore", below)
		listed := git(t, "-c", "core.ignoreCase=false", "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore")
		unseen := strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
		_, err := o.Walk(t.Context(), ".", math.MaxInt, func(found Found) bool {
			if i := slices.Index(unseen, found.Name()); i >= 0 {
				unseen = slices.Delete(unseen, i, i+1)
			} else {
				t.Errorf("git ignores %q", found.Name())
			}
			return true
		})
		if err != nil || len(unseen) > 0 {
			t.Errorf("git does not ignore %q: %v", unseen, err)
		}
	})
}
