package sandbox

import (
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

// Locate returns the paths that a pattern of a manifest stands for in an environment,
// and whether any of them lies among the user's credentials.
func Locate(pattern string, environ []string) (paths []string, credential bool) {
	env := newEnvironment(environ)
	for _, path := range env.expand([]string{pattern}) {
		paths = append(paths, env.abbreviate(realpath.Of(path)))
		credential = credential || slices.ContainsFunc(env.expand(credentials), func(c string) bool { return realpath.Within(realpath.Of(path), realpath.Of(c)) })
	}
	return paths, credential
}
