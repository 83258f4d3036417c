package view

import (
	"fmt"
	"strconv"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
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

// about marks a figure that is partly an estimate.
func about(s api.Spend) string {
	if s.Estimated {
		return "~"
	}
	return ""
}

func tokens(s api.Spend) string { return about(s) + count(s.Tokens) + " tokens" }

// dollars is empty when the price is unknown.
func dollars(s api.Spend) string {
	switch {
	case s.USD == nil:
		return ""
	case *s.USD > 0 && *s.USD < 0.0001:
		return "<$0.0001"
	case *s.USD > 0 && *s.USD < 0.1:
		return fmt.Sprintf("%s$%.4f", about(s), *s.USD)
	}
	return fmt.Sprintf("%s$%.2f", about(s), *s.USD)
}

// cost is a run's spend in a few words.
func cost(s api.Status) string {
	switch usd := dollars(s.Spend); {
	case allScripted(s):
		return join(", ", tokens(s.Spend), usd, "scripted")
	case usd == "":
		return tokens(s.Spend) + ", price unknown"
	default:
		return tokens(s.Spend) + ", " + usd
	}
}

func span(d time.Duration) string {
	if d = max(d, 0); d < 10*time.Second {
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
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
