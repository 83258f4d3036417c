package team

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

// Metering says how a provider's calls are held to a budget.
func Metering(p *config.Provider) org.Metering {
	switch {
	case p.Runner.Kind == hostabi.KindAPI, gated(p):
		return org.Reserved
	case p.Metered():
		return org.Reported
	}
	return org.Unmetered
}

// gated reports whether a CLI's calls can go through the gateway. That needs their
// format and their server to be known, which they are not on the CLI's own login.
func gated(p *config.Provider) bool {
	known := p.BaseURL != "" || p.Script != "" || p.APIKeyEnv != "" && p.Runner.GatewayURL != ""
	return p.Runner.Kind == hostabi.KindCLI && len(p.Runner.Wires) > 0 && known
}

// outputCap is for replies that nobody else has capped. All of it is reserved for
// each call, so it stays well below what the largest models allow.
func outputCap(p *config.Provider, model string) int {
	const unknown, largest = 8192, 32_000
	facts := p.Facts(model)
	return cmp.Or(p.MaxOutput, min(cmp.Or(facts.MaxOutput, unknown), largest, cmp.Or(facts.Window, defaultWindow)/4))
}

func server(p *config.Provider) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{p.Runner.Name, p.BaseURL, p.APIKeyEnv, p.Script}))
	return hex.EncodeToString(sum[:4])
}

func upstream(p *config.Provider) string { return cmp.Or(p.BaseURL, p.Runner.GatewayURL) }

func price(p *config.Provider, model string) *spend.Price {
	known := p.Facts(model).Price
	if known == nil {
		return nil
	}
	return &spend.Price{Input: known.Input, Output: known.Output, CacheRead: known.CacheRead, CacheWrite: known.CacheWrite}
}
