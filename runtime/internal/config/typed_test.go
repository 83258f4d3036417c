package config_test

import (
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/config"
)

func TestALineAsPeopleTypeItGivesTheSameOrgAsACleanOne(t *testing.T) {
	dir := t.TempDir()
	loadWith := func(line string) *config.Org {
		org := load(t, write(t, dir, "org.toml", "provider = 'p'\nmodel = 'gpt-4o'\nproviders.p.runner = 'api'\nroles.lead = {}\n"+line))
		org.Written, org.Source = nil, nil
		return org
	}
	for clean, lines := range map[string][]string{
		`budget.tokens = 2_000_000`: {`budget.tokens = "2 million"`, `budget.tokens = "2M tokens"`, `budget.tokens = "2,000,000 Tokens"`, "budget.tokens = '2\u202f000\u202f000'"},
		`budget.usd = 0.5`:          {`budget.usd = "$.50"`, `budget.usd = "0.5$"`, `budget.usd = "US$ 0.50"`, `budget.usd = "0.5 dollars"`, `budget.usd = 0.500`},
		`memory.limit = "1GiB"`:     {"memory.limit = '1\u00a0GiB'", `memory.limit = " 1,024  mib"`},
		`limits.stall = "24h"`:      {`limits.stall = "1d"`, `limits.stall = "1440 min"`},

		`providers.p.context_window = 128_000`:               {`providers.p.context_window = "128K"`, `providers.p.context_window = "128,000"`},
		`providers.p.price = { input = 3, output = 15.125 }`: {`providers.p.price = { input = "$3", output = "$15.125" }`},

		`policy.shell_deny = ["git push *"]`: {"policy.shell_deny = ['\u200bgit push *\u00a0']"},
		`workspace.path = "."`:               {"workspace.path = '\u202a" + dir + " '"},
		`workspace.ports = ["PORT"]`:         {`workspace.ports = [" PORT"]`},
		"name = 'Zoë’s team — 👩\u200d💻'":     {`name = "Zoë’s team — 👩\u200d💻"`},
	} {
		want := loadWith(clean)
		for _, line := range lines {
			t.Run(line, func(t *testing.T) { expect(t, loadWith(line), want) })
		}
	}
}

func TestASizeInAFlagIsReadAsOneInTheFile(t *testing.T) {
	for _, text := range []string{"1GiB", " 1\u00a0gib", "1,024 MiB", "1G"} {
		if size, err := config.ParseSize(text); size != 1<<30 || err != nil {
			t.Errorf("%q is %d (%v)", text, size, err)
		}
	}
}

func TestAUnitWithoutQuotesIsShownWithThem(t *testing.T) {
	for key, value := range map[string]string{
		"budget.usd": "$20", "budget.tokens": "2 million", "memory.limit": "1GB", "memory.reserve": "10%", "limits.stall": "1h30m",
	} {
		load := func(value string) error {
			_, err := config.Load(write(t, t.TempDir(), "org.toml", key+"="+value+"\n"+smallest), runners)
			return err
		}
		quoted := `"` + value + `"`
		if err := load(value); err == nil || !strings.HasSuffix(err.Error(), "write it as "+quoted) {
			t.Errorf("%s: got %v", key, err)
		}
		if err := load(quoted); err != nil && !strings.Contains(err.Error(), "no price is known") {
			t.Errorf("with the hint followed: %v", err)
		}
		if err := load("1234abcd"); err == nil || strings.Contains(err.Error(), "1234abcd") {
			t.Errorf("%s, with what may be a secret: got %v", key, err)
		}
	}
}

func TestRichTextIsNotTakenForInstructions(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "lead.md", `{\rtf1\ansi\ansicpg1252 Lead the team.}`)
	_, err := config.Load(write(t, dir, "org.toml", "runner = 'careful'\nroles.lead.instructions_file = 'lead.md'"), runners)
	if err == nil || !strings.Contains(err.Error(), "lead.md: the file is rich text (RTF)") {
		t.Errorf("got %v", err)
	}
}
