package monomind_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agentrt/agentrt/internal/preset"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/monomind"
)

func FuzzAnImportGivesAValidOrgOrNamesTheMistake(f *testing.F) {
	paths, err := filepath.Glob("testdata/*.txtar")
	ok(f, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		ok(f, err)
		f.Add(archive.Files[0].Data)
	}
	f.Add([]byte(`{"goal":"g","roles":[{"id":"a","budget_usd":1,"policy":{"fileRead":["a"]}},{"id":"b","reports_to":"a"}]}`))
	runners, dir := builtinRunners(f), f.TempDir()
	f.Fuzz(func(t *testing.T, source []byte) {
		if bytes.Contains(source, []byte(`"/`)) || bytes.Contains(source, []byte("..")) {
			return // it might name a file outside the test's folder
		}
		t.Chdir(dir)
		ok(t, os.WriteFile("org.json", source, 0o600))
		text, told, err := monomind.Import("org.json", preset.Monomind(), runners)
		if err == nil {
			ok(t, os.WriteFile("org.toml", []byte(text), 0o600))
			_, err = config.Load("org.toml", runners)
			ok(t, err)
		} else if told, _ = errors.AsType[config.Problems](err); len(told) == 0 {
			t.Fatalf("the error is not a list of problems: %v", err)
		}
		// That refusal speaks of a file that the user has never seen.
		if slices.ContainsFunc(told, func(p config.Problem) bool {
			return p.Cause == "" || p.Hint == "" || strings.HasPrefix(p.Cause, "it makes no valid org")
		}) {
			t.Errorf("it says:\n%v", told)
		}
	})
}
