package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/catalog"
	"github.com/agentrt/agentrt/runtime/internal/config"
)

func loadText(t *testing.T, text string) *config.Org {
	t.Helper()
	return load(t, write(t, t.TempDir(), "org.toml", text))
}

func TestBudgetsAreReadAsPeopleWriteThem(t *testing.T) {
	const top = "runner = 'careful'\nmodel = 'gpt-4o'\n"
	for written, want := range map[string]config.Budget{
		`usd = 0.07`:                          {Tokens: 5e6, NanoUSD: 7e7},
		`tokens = "1.5M", usd = "$20"`:        {Tokens: 15e5, NanoUSD: 20e9},
		`tokens = "500k", usd = "$1,000.50"`:  {Tokens: 5e5, NanoUSD: 10005e8},
		`tokens = 2e6, usd = "3 USD"`:         {Tokens: 2e6, NanoUSD: 3e9},
		`tokens = "Unlimited", usd = 5`:       {NanoUSD: 5e9},
		`tokens = "9_000", usd = "unlimited"`: {Tokens: 9000},
	} {
		expect(t, loadText(t, top+"budget = {"+written+"}\n[roles.lead]").Budget, want)
	}
	org := loadText(t, top+"budget = { daily_tokens = '20M', daily_usd = 50 }\nroles.lead.budget = { tokens = '5M', usd = 2.5 }")
	expect(t, org.Daily, config.Budget{Tokens: 2e7, NanoUSD: 50e9})
	expect(t, org.Roles[0].Budget, config.Budget{Tokens: 5e6, NanoUSD: 25e8})
}

func TestSizesAreReadAsPeopleWriteThem(t *testing.T) {
	org := loadText(t, smallest+"memory = { expect = '400MiB', limit = '1GB' }\n[memory]\nreserve = '12.5 %'\nlimit = '1.5 GiB'\npark_after = '30s'")
	expect(t, org.Memory, config.Memory{ReservePercent: 12.5, Limit: 3 << 29, ParkAfter: 30 * time.Second})
	expect(t, org.Roles[0].Memory, config.RoleMemory{Expect: 400 << 20, Limit: 1e9})
	expect(t, loadText(t, smallest+"[memory]\nreserve = '512m'").Memory.Reserve, 512<<20)
	expect(t, loadText(t, smallest+"[memory]\nreserve = '0GiB'").Memory.Reserve, 0)
}

func TestAProvidersOwnFactsWinOverTheCatalogues(t *testing.T) {
	listed, _ := catalog.Lookup("gpt-4o", "")
	own := &config.Price{Input: 1, Output: 2}
	for _, c := range []struct {
		provider config.Provider
		model    string
		want     catalog.Model
	}{
		{config.Provider{}, "gpt-4o", catalog.Model{Price: listed.Price, Window: 128_000, MaxOutput: 8_192}},
		{config.Provider{Price: own, MaxOutput: 100}, "gpt-4o", catalog.Model{Price: own, Window: 128_000, MaxOutput: 100}},
		{config.Provider{ContextWindow: 4_096}, "gpt-4o", catalog.Model{Price: listed.Price, Window: 4_096}},
		{config.Provider{MaxOutput: 100}, "mine", catalog.Model{MaxOutput: 100}},
	} {
		expect(t, c.provider.Facts(c.model), c.want)
	}
}

func TestARoleCannotMoveOutOfReachOfADollarLimit(t *testing.T) {
	org := loadText(t, "runner = 'api'\nmodel = 'gpt-4o'\nbudget.usd = 5\n[roles.lead]")
	if _, err := org.Reseat(org.Roles[0], "", "gpt-5"); err != nil {
		t.Error(err)
	}
	if _, err := org.Reseat(org.Roles[0], "", "mine"); err == nil || !strings.Contains(err.Error(), `no price is known for model "mine", so budget.usd`) {
		t.Errorf("got %v, want a refusal that names the model and the limit", err)
	}
}

func TestAFallbackIsInUseAndFollowsAMovedRole(t *testing.T) {
	org := loadText(t, `
providers.first = { runner = "api", model = "a", fallback = "Second" }
providers.second = { runner = "api", model = "b" }
providers.third = { runner = "api", model = "c", fallback = "first" }
roles.lead = { provider = "first", model = "own", budget.tokens = 9 }`)
	lead := org.Roles[0]
	expect(t, org.Providers, []*config.Provider{lead.Provider, lead.Provider.Fallback})
	expect(t, len(org.Spare), 1)

	second, err := org.Reseat(lead, "second", "")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, lead.Fallback, second)
	expect(t, second.Model, "b")

	third, err := org.Reseat(lead, "third", "")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, third.Fallback.Provider.Name, "first")
	expect(t, third.Fallback.Fallback, nil)
}
