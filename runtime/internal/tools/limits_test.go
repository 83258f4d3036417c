package tools

import (
	"strings"
	"testing"
)

func TestASearchHasLimitsOnItsPatternAndGlob(t *testing.T) {
	r := newRole(t, open, files{"a": "hit"})
	r.gets("search", args{"pattern": "hit|" + strings.Repeat("a", maxPattern-4)}, hits("a"))
	for want, given := range map[string]string{
		"over 8 KiB":          `{"pattern":"` + strings.Repeat("a", maxPattern+1) + `"}`,
		"10000 steps":         `{"pattern":"(abcdefghijk){1000}"}`,
		"more than 1000 ways": `{"pattern":"hit","glob":"` + strings.Repeat("{,}", 40) + `b"}`,
	} {
		if _, err := r.tool("search").Prepare([]byte(given)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIgnoreRulesPastTheLimitAreLeftOut(t *testing.T) {
	r := newRole(t, open, files{".gitignore": strings.Repeat("other\n", maxIgnoreRules-1) + "last\nlate\n", "last": "hit", "late": "hit"})
	r.gets("search", args{"pattern": "hit"}, hits("late"))

	stars := strings.Repeat("*", maxIgnoreRule-1)
	r = newRole(t, open, files{".gitignore": stars + "a\n" + stars + "*b\n", "a": "hit", "b": "hit"})
	r.gets("search", args{"pattern": "hit"}, hits("b"))
}
