package main

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheCommittedModuleIsAsNewAsItsSources(t *testing.T) {
	if hash(t, "..") != string(read(t, "../../../"+embedding, sourcesFile)) {
		t.Error("the built-in module is older than its sources\n  run: make plugins")
	}
}

var project = map[string]string{
	"go.mod":            "module example.com/p\n\ngo 1.26\n",
	"module/main.go":    "package main\n\nimport _ \"example.com/p/runner\"\n\nfunc main() {}\n",
	"runner/runner.go":  "package runner\n\nimport _ \"embed\"\n\n//go:embed prompt.txt\nvar Prompt string\n",
	"runner/prompt.txt": "hello\n",
}

// checkout writes project, with some changes, into a new folder.
func checkout(t *testing.T, changes map[string]string) string {
	dir, files := t.TempDir(), maps.Clone(project)
	maps.Copy(files, changes)
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func hash(t *testing.T, dir string) string {
	t.Helper()
	sum, err := hashSources(dir)
	if err != nil {
		t.Fatal(err)
	}
	return sum
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestTheHashFollowsOnlyWhatTheModuleIsBuiltFrom(t *testing.T) {
	before := hash(t, checkout(t, nil))
	for _, c := range []struct {
		file, text string
		matters    bool
	}{
		{"runner/runner.go", "package runner\n", true},
		{"runner/more_wasip1.go", "package runner\n", true},
		{"runner/prompt.txt", "goodbye\n", true},
		{"runner/runner.go", strings.ReplaceAll(project["runner/runner.go"], "\n", "\r\n"), false},
		{"runner/runner_test.go", "package runner\n", false},
		{"runner/more_linux.go", "package runner\n", false},
		{"unused/unused.go", "package unused\n", false},
	} {
		if changed := hash(t, checkout(t, map[string]string{c.file: c.text})) != before; changed != c.matters {
			t.Errorf("writing %q to %s: the hash changed: %t", c.text, c.file, changed)
		}
	}
}

func TestTheHashFollowsADependencysVersion(t *testing.T) {
	for want, module := range map[string]*goModule{
		"a/p a@v1.0.0": {Path: "a", Version: "v1.0.0"},
		"a/p b@v2.0.0": {Path: "a", Version: "v1.0.0", Replace: &goModule{Path: "b", Version: "v2.0.0"}},
	} {
		got, err := goPackage{ImportPath: "a/p", Module: module}.inputs()
		if err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestTwoCheckoutsRebuildTheSameBytes(t *testing.T) {
	first, second := checkout(t, nil), checkout(t, nil)
	for _, dir := range []string{first, second} {
		if err := rebuild(dir, dir); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{moduleFile, digestFile, sourcesFile} {
		if !bytes.Equal(read(t, first, name), read(t, second, name)) {
			t.Errorf("%s differs", name)
		}
	}
}
