package view

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// count writes a number with its thousands apart.
func count(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return count(int64(n)) + " " + noun + "s"
}

// round writes a limit as an org file would, where that loses nothing.
func round(n int64) string {
	switch {
	case n%1e6 == 0:
		return count(n/1e6) + "M"
	case n%1e3 == 0 && n < 1e6:
		return count(n/1e3) + "k"
	}
	return count(n)
}

// rough writes a number in at most five columns.
func rough(n int64) string {
	value, unit := float64(n), ""
	for _, next := range []string{"k", "M", "B"} {
		if value >= 999.5 {
			value, unit = value/1000, next
		}
	}
	if unit != "" && value < 99.95 {
		return strings.TrimSuffix(fmt.Sprintf("%.1f", value), ".0") + unit
	}
	return fmt.Sprintf("%.0f%s", value, unit)
}

func money(usd float64) string {
	switch {
	case usd > 0 && usd < 0.0001:
		return "<$0.0001"
	case usd > 0 && usd < 0.1:
		return fmt.Sprintf("$%.4f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}

// size is empty for no memory at all.
func size(bytes int64) string {
	switch {
	case bytes <= 0:
		return ""
	case bytes >= 10<<30:
		return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
	}
	return fmt.Sprintf("%d MiB", max(bytes>>20, 1))
}

// roughSize is steadier than [size], for a figure that is watched.
func roughSize(bytes int64) string {
	if bytes >= 1<<30 {
		return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
	}
	return cmp.Or(size(bytes), "0")
}

func span(d time.Duration) string {
	if d = max(d, 0); d < 10*time.Second {
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}

// clock leaves out the date of a time that is on the same day as now.
func clock(now, at time.Time) string {
	if now.Local().Format(time.DateOnly) == at.Local().Format(time.DateOnly) {
		return at.Local().Format(time.TimeOnly)
	}
	return at.Local().Format(time.DateTime)
}

// retry says when something that failed is tried again, as seen from now.
func retry(now, until time.Time) string {
	wait := until.Sub(now).Round(time.Second)
	switch {
	case wait <= 0:
		return "at once"
	case wait < time.Minute:
		return "in " + wait.String()
	}
	return "in " + wait.String() + ", at " + until.Local().Format(time.DateTime)
}

// lasting is a span of time that may be very short.
func lasting(ms int64) string {
	if ms > 0 && ms < 1000 {
		return fmt.Sprintf("%dms", ms)
	}
	return span(time.Duration(ms) * time.Millisecond)
}

func percentOf(part, whole int64) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
