package monomind_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/internal/preset"
	"github.com/agentrt/agentrt/runtime/internal/monomind"
)

func TestAnImportThatWouldBeTooLargeIsRefused(t *testing.T) {
	runners := builtinRunners(t)
	t.Chdir(t.TempDir())
	ok(t, os.WriteFile("long.md", []byte(strings.Repeat("a", 1<<20)), 0o600))
	for want, roles := range map[string]string{
		"the limit is 10000": strings.Repeat(`{},`, 10_000),
		"more than 1000000":  strings.Repeat(`{},`, 500_000),
		"larger than 16 MiB": strings.Repeat(`{"instructions_file":"long.md"},`, 100),
	} {
		ok(t, os.WriteFile("org.json", []byte(`{"roles":[`+roles+`{}]}`), 0o600))
		if _, _, err := monomind.Import("org.json", preset.Monomind(), runners); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnImportTellsAHundredFaultsOrNotesAndCountsTheRest(t *testing.T) {
	runners := builtinRunners(t)
	t.Chdir(t.TempDir())
	for _, format := range []string{`{"id":%d}`, `{"id":"r%[1]d","odd%[1]d":1}`} {
		var roles []string
		for i := range 150 {
			roles = append(roles, fmt.Sprintf(format, i))
		}
		ok(t, os.WriteFile("org.json", []byte(`{"roles":[`+strings.Join(roles, ",")+`]}`), 0o600))
		_, told, err := monomind.Import("org.json", preset.Monomind(), runners)
		if errors.As(err, &told); len(told) != 101 || !strings.HasSuffix(told[100].Cause, " more, not shown") {
			t.Errorf("%s: got %d: %.300v", format, len(told), told)
		}
	}
}
