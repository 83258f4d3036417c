package config_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/config"
)

// The seeds are the golden files, and each of them with one line left out.
func FuzzLoadGivesAWholeOrgOrUsefulProblems(f *testing.F) {
	var seeds []string
	for _, archive := range archives(f) {
		for _, file := range archive.Files {
			if !strings.HasSuffix(file.Name, ".toml") {
				continue
			}
			lines := strings.SplitAfter(string(file.Data), "\n")
			for i := range lines {
				seeds = append(seeds, strings.Join(slices.Concat(lines[:i], lines[i+1:]), ""))
			}
		}
	}
	slices.Sort(seeds)
	for _, seed := range slices.Compact(seeds) {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		org, err := config.Load(write(t, dir, "org.toml", text), runners)
		if err != nil {
			checkProblems(t, err)
			return
		}
		for i, role := range org.Roles {
			if (role.ReportsTo == "") != (i == 0) || !slices.Contains(org.Providers, role.Provider) || role.Provider.Runner.Name == "" {
				t.Errorf("role %d is incomplete: %+v", i, role)
			}
		}
		if len(org.Roles) == 0 {
			t.Error("an org without roles was accepted")
		}
	})
}

func checkProblems(t *testing.T, err error) {
	problems, ok := errors.AsType[config.Problems](err)
	if !ok || len(problems) == 0 {
		t.Fatalf("the error is not a list of problems: %v", err)
	}
	for i, p := range problems {
		if p.File == "" || p.Cause == "" || p.Hint == "" || i > 0 && p.Line < problems[i-1].Line {
			t.Errorf("incomplete or out of order: %#v", p)
		}
	}
}
