package config

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/amount"
	"github.com/agentrt/agentrt/runtime/internal/catalog"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// Facts lays the provider's own price, context_window and max_output over what
// the catalogue knows of a model.
func (p *Provider) Facts(model string) catalog.Model {
	m, _ := catalog.Lookup(model, cmp.Or(p.BaseURL, p.Runner.BaseURL))
	m.Price, m.Window = cmp.Or(p.Price, m.Price), cmp.Or(p.ContextWindow, m.Window)
	if m.MaxOutput >= m.Window {
		m.MaxOutput = 0 // it would leave no room for a prompt
	}
	m.MaxOutput = cmp.Or(p.MaxOutput, m.MaxOutput)
	return m
}

// Metered is false for a runner whose use of a model the host cannot see, so that
// no budget holds for it.
func (p *Provider) Metered() bool {
	r := p.Runner
	return r.Has(hostabi.FeatureUsage) || r.Has(hostabi.FeatureTools) || slices.Contains(r.Settings, hostabi.SettingBaseURL)
}

// priced reports whether a model's tokens can be turned into dollars. A runner's
// own figure is trusted only for the model and server that it chose itself.
func (p *Provider) priced(model string) bool {
	ownFigure := p.Runner.Has(hostabi.FeatureCost) && model == "" && p.BaseURL == ""
	return p.Price != nil || ownFigure || p.Facts(model).Price != nil
}

// usdLimit names a key that limits the role in dollars, or is empty.
func (o *Org) usdLimit(role *Role) string {
	switch {
	case o.Budget.NanoUSD > 0:
		return "budget.usd"
	case o.Daily.NanoUSD > 0:
		return "budget.daily_usd"
	case role.Budget.NanoUSD > 0:
		return "roles." + role.ID + ".budget.usd"
	}
	return ""
}

// lacksPrice reports whether a limit in dollars could not be kept for the role.
func (o *Org) lacksPrice(role *Role) bool {
	return o.usdLimit(role) != "" && role.Provider.Metered() && !role.Provider.priced(role.Model)
}

func nameModel(role *Role) string {
	if role.Model == "" {
		return "the default model of runner " + role.Provider.Runner.Name
	}
	return fmt.Sprintf("model %q", role.Model)
}

// checkPrices reports the budgets that would not hold for roles seated on p, once
// for each model.
func (l *loader) checkPrices(p *providerEntry, seated []*Role) {
	var (
		unmetered, models []string
		unpriced          = map[string][]*Role{}
	)
	for _, role := range seated {
		switch {
		case !p.Metered() && (l.org.usdLimit(role) != "" || role.Budget.Tokens > 0):
			unmetered = append(unmetered, role.ID)
		case role.Model == "" && slices.Contains(p.Runner.Requires, hostabi.SettingModel): // reported already
		case l.org.lacksPrice(role):
			if unpriced[role.Model] == nil {
				models = append(models, role.Model)
			}
			unpriced[role.Model] = append(unpriced[role.Model], role)
		}
	}
	if p.Price != nil && p.hasRunner() && !p.Metered() {
		l.warn(p.at.Peek("price").Place(), fmt.Sprintf("the price of provider %s does nothing: runner %s does not report what it spends", p.Name, p.Runner.Name), "remove it")
	}
	if len(unmetered) > 0 {
		l.warn(p.Place, fmt.Sprintf("no budget holds for %s: runner %s does not report what it spends", nameIDs(unmetered), p.Runner.Name),
			"if its program calls a model, set a limit with that model's vendor")
	}
	for _, model := range models {
		var ids []string
		for _, role := range unpriced[model] {
			ids = append(ids, role.ID)
		}
		first := unpriced[model][0]
		p.at.Missing(fmt.Sprintf("%s cannot be kept for %s: no price is known for %s", l.org.usdLimit(first), nameIDs(ids), nameModel(first)), p.howToPrice())
	}
}

func (p *providerEntry) howToPrice() string {
	const line = "price = { input = …, output = … }"
	hint := fmt.Sprintf("add %s under [%s]", line, p.at.Name())
	if !p.at.IsTable() {
		hint = p.howToName(line)
	}
	hint += ", in US dollars per million tokens (0 if it is free)"
	if p.honours(hostabi.SettingModel) {
		hint += "; or set model to a public model's full name"
	}
	return hint
}

func readPrice(t *tomlfile.Value) *Price {
	input := readRate(t.Get("input").Required(), 0)
	price := &Price{
		Input:      input,
		Output:     readRate(t.Get("output").Required(), 0),
		CacheRead:  readRate(t.Get("cache_read"), input),
		CacheWrite: readRate(t.Get("cache_write"), input),
	}
	if !t.IsSet() {
		return nil
	}
	return price
}

// maxRate, in dollars per million tokens, is far above any real price.
const maxRate = 100_000

func readRate(v *tomlfile.Value, def int64) int64 {
	q, ok := amount.Of(v)
	hint := fmt.Sprintf("give US dollars per million tokens, from 0 to %d", maxRate)
	switch {
	case !v.IsSet():
	case !ok || !amount.USD.Knows(q.Unit):
		v.Fail(v.Name()+" must be "+amount.USD.Noun(), hint)
	case q.Number < 0 || q.Number > maxRate:
		v.Fail(fmt.Sprintf("%s cannot be %g", v.Name(), q.Number), hint)
	}
	if !v.OK() {
		return def
	}
	return int64(math.Round(q.Number * 1e9))
}
