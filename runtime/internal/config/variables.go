package config

import (
	"slices"
	"strings"
)

// variables lists the environment variables that a file names. The keys that do so
// are env_from, a list called env, and all that end in _env.
func variables(file any) []string {
	var names []string
	var walk func(v any, naming bool)
	walk = func(v any, naming bool) {
		switch v := v.(type) {
		case map[string]any:
			for key, inner := range v {
				_, isList := inner.([]any)
				walk(inner, naming || key == "env_from" || key == "env" && isList || isVariableKey(key, inner))
			}
		case []any:
			for _, item := range v {
				walk(item, naming)
			}
		case string:
			if naming {
				names = append(names, v)
			}
		}
	}
	walk(file, false)
	slices.Sort(names)
	return slices.Compact(names)
}

// isVariableKey does not take a role or provider called build_env for such a key.
func isVariableKey(key string, value any) bool {
	_, isText := value.(string)
	return key == "headers_env" || isText && strings.HasSuffix(key, "_env")
}
