package config

import (
	"regexp"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// No message in this file quotes a value: any of them may be a secret that was
// pasted in the wrong place.

func refuseWrittenKey(t *tomlfile.Value) {
	for _, key := range []string{"api_key", "api-key", "apikey", "apiKey"} {
		if v := t.Peek(key); v.IsSet() {
			v.Refuse(v.Name()+": a key must not be written into the org file",
				`put it in an environment variable, and name that in the provider's table: api_key_env = "MY_API_KEY"`)
		}
	}
}

var (
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	expansion    = regexp.MustCompile(`^(\$\{?\w+\}?|%\w+%)$`)
)

func readVariableName(v *tomlfile.Value) string {
	name := v.Word("")
	switch {
	case !v.OK():
	case expansion.MatchString(name):
		v.Fail(v.Name()+" takes a variable's bare name", "remove the $, braces or % around it")
	case !variableName.MatchString(name) || looksRandom(name):
		v.Fail(v.Name()+" must name an environment variable, but seems to hold the secret itself",
			`put the secret in a variable, and write only its name here, such as "MY_API_KEY"`)
	}
	return name
}

// looksRandom tells a key that happens to be a valid name, such as gsk_ and
// fifty letters and digits, from a name made of words.
func looksRandom(name string) bool {
	for word := range strings.SplitSeq(name, "_") {
		if len(word) >= 30 || len(word) >= 16 && strings.ContainsAny(word, "0123456789") {
			return true
		}
	}
	return false
}
