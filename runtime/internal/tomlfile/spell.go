package tomlfile

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// Literal spells a string, or a list of them, as TOML does.
func Literal(value any) string {
	pair, _ := toml.Marshal(map[string]any{"v": value}) // those cannot fail
	return strings.TrimSpace(strings.TrimPrefix(string(pair), "v = "))
}

// Key spells a dotted key.
func Key(keys ...string) string {
	spelled := make([]string, len(keys))
	for i, key := range keys {
		spelled[i] = spellKey(key)
	}
	return strings.Join(spelled, ".")
}

var bareKey = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func spellKey(key string) string {
	if bareKey.MatchString(key) {
		return key
	}
	return strconv.Quote(key)
}
