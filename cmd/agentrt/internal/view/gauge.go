package view

import (
	"math"
	"strings"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

// A gauge is a figure, and how much of its limit that is.
type gauge struct {
	label, figure string
	// share is negative where there is no limit.
	share float64
}

func gaugesOf(s api.Status) []gauge {
	gauges := spendGauges("", s.Spend, s.Budget)
	for _, today := range spendGauges("today", s.Today, s.DailyBudget) {
		if today.share >= 0 {
			gauges = append(gauges, today)
		}
	}
	if m := s.Memory; m.Most > 0 && Live(s) {
		gauges = append(gauges, gauge{"", roughSize(m.Used) + " of " + roughSize(m.Most) + " memory", float64(m.Used) / float64(m.Most)})
	}
	return gauges
}

func spendGauges(label string, s api.Spend, b api.Budget) []gauge {
	tokens := gauge{label, about(s) + rough(s.Tokens), -1}
	if b.Tokens != nil {
		tokens.figure, tokens.share = tokens.figure+" of "+rough(*b.Tokens), float64(s.Tokens)/float64(*b.Tokens)
	}
	tokens.figure += " tokens"
	usd := gauge{label, dollars(s, b), -1}
	if usd.figure == "" {
		return []gauge{tokens}
	}
	if s.USD != nil && b.USD != nil {
		usd.share = *s.USD / *b.USD
	}
	return []gauge{tokens, usd}
}

// gauges fills rows with bars that are as long as the width allows.
func (p *page) gauges(gauges []gauge) {
	const shortest, longest, gap = 5, 20, "   "
	spare := p.Columns + len(gap)
	for _, g := range gauges {
		spare -= safe.Width(join(" ", g.label, g.figure)+gap) + 1
	}
	length := min(max(spare/len(gauges), shortest), longest)
	row, used := "", 0
	for _, g := range gauges {
		width := safe.Width(join(" ", g.label, bar(tty.Style{}, g.share, length), g.figure))
		if used > 0 && used+width > p.Columns {
			p.line("%s", row)
			row, used = "", 0
		}
		row += join(" ", p.Paint(tty.Faint, g.label), bar(p.Style, g.share, length), g.figure) + gap
		used += width + len(gap)
	}
	p.line("%s", row)
}

// bar is empty only for nothing, and full only for all.
func bar(style tty.Style, share float64, length int) string {
	if share < 0 {
		return ""
	}
	full, tone := min(int(math.Ceil(share*float64(length))), length-1), tty.Good
	switch {
	case share >= 1:
		full, tone = length, tty.Bad
	case share >= 0.8:
		tone = tty.Warning
	}
	return style.Paint(tone, strings.Repeat("█", full)) + style.Paint(tty.Faint, strings.Repeat("░", length-full))
}
