package config_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/config"
)

func TestInstructionFilesHaveALimitTogether(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "long.md", strings.Repeat("a", 4<<20))
	org := "runner = 'careful'\n"
	for i := range 64 {
		org += fmt.Sprintf("[roles.r%d]\ninstructions_file = 'long.md'\n", i)
	}
	org += "[roles.over]\ninstructions_file = 'long.md'\n[roles.next]\ninstructions_file = 'long.md'\n"
	_, err := config.Load(write(t, dir, "org.toml", org), runners)
	if err == nil || strings.Count(err.Error(), "over 256 MiB together") != 1 || !strings.Contains(err.Error(), "org.toml:131:") {
		t.Errorf("got %v", err)
	}
}

func TestAGlobThatCouldTakeForEverIsRefused(t *testing.T) {
	file := write(t, t.TempDir(), "org.toml", smallest+"[policy]\nread = ['"+strings.Repeat("{,}", 40)+"']\n")
	if _, err := config.Load(file, runners); err == nil || !strings.Contains(err.Error(), "more than 1000 ways") {
		t.Errorf("got %v", err)
	}
}

func TestAnOrgWithTooManyRolesIsToldOnlyThat(t *testing.T) {
	var org strings.Builder
	org.WriteString("runner = 'careful'\n[roles.lead]\ntitle = 'Lead'\n")
	for i := range 100_000 {
		fmt.Fprintf(&org, "[roles.r%d]\n", i)
	}
	_, err := config.Load(write(t, t.TempDir(), "org.toml", org.String()), runners)
	if problems, _ := errors.AsType[config.Problems](err); len(problems) != 1 || !strings.Contains(err.Error(), "100001 roles, and the limit is 100000") {
		t.Errorf("got %.500v", err)
	}
}

func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func TestMistakesPastAHundredAreCounted(t *testing.T) {
	for _, format := range []string{"key%d = 1", "roles.r%d.reports_to = 'nobody'", "roles.r%d.title = 1", "roles.r%d.tools = ['bord']"} {
		_, err := config.Load(write(t, t.TempDir(), "org.toml", "runner = 'careful'\nroles.lead = {}\n"+numbered(1000, format)), runners)
		problems, _ := errors.AsType[config.Problems](err)
		if len(problems) != 101 || problems[99].Line != 102 || problems[99].Hint == "" || problems[100].Cause != "and 900 more, not shown" {
			t.Errorf("%s: got %d problems: %.300v", format, len(problems), err)
		}
	}
}

func TestWarningsPastAHundredAreCounted(t *testing.T) {
	// The smallest org has one warning of its own.
	org, err := config.Load(write(t, t.TempDir(), "org.toml", smallest+numbered(149, "[mcp.s%d]\ncommand = ['server']")), runners)
	if err != nil {
		t.Fatal(err)
	}
	if got := org.Warnings; len(got) != 101 || got[100].Cause != "and 50 more, not shown" {
		t.Errorf("got %v", got)
	}
}

func TestPatternsThatAreTooLargeAreRefusedOnce(t *testing.T) {
	for want, text := range map[string]string{
		"more than 10000 steps":      "[fence]\npatterns = ['(abcdefghijk){1000}']",
		"past 250000 steps together": numbered(200, "[roles.r%d]\nfence.patterns = ['(a|b){1000}x']"),
		"is over 4 KiB":              "[policy]\nshell_deny = ['" + strings.Repeat("$(", 3000) + "']",
	} {
		_, err := config.Load(write(t, t.TempDir(), "org.toml", smallest+text), runners)
		if problems, _ := errors.AsType[config.Problems](err); len(problems) != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want %q", err, want)
		}
	}
}
