// Package realpath finds where a path leads. The policy and the sandbox both judge by it,
// so they cannot disagree.
package realpath

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MaxLinks is how many a path may lead through. More are taken for a loop.
const MaxLinks = 40

const separator = string(filepath.Separator)

// Resolve follows the links in an absolute path as the OS would. Unlike
// [filepath.EvalSymlinks] it goes on past what does not exist, because a write through a
// dangling link creates the link's target.
//
// It fails, and returns the path as it is, for a loop and for a link that lies in one of
// the distrusted folders. Those must be resolved already.
func Resolve(path string, distrusted ...string) (resolved string, ok bool) {
	if !filepath.IsAbs(path) {
		return path, false
	}
	at, rest := splitRoot(path)
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		next := filepath.Join(at, name)
		target, err := os.Readlink(next)
		if err != nil { // not a link
			at = next
			continue
		}
		links++
		if links > MaxLinks || slices.ContainsFunc(distrusted, func(dir string) bool { return Within(next, dir) }) {
			return path, false
		}
		if root, tail := splitRoot(target); root != "" {
			at, target = root, tail
		}
		rest = filepath.FromSlash(target) + separator + rest
	}
	return at, true
}

// Of is [Resolve] for a caller that has a use for the path as it is.
func Of(path string) string {
	path, _ = Resolve(path)
	return path
}

// splitRoot returns an empty root for a relative path.
func splitRoot(path string) (root, rest string) {
	path = filepath.FromSlash(path)
	volume := filepath.VolumeName(path)
	if rest, rooted := strings.CutPrefix(path[len(volume):], separator); rooted {
		return volume + separator, rest
	}
	return "", path
}

// Within reports whether path is dir or lies beneath it, by their names alone.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, separator))
	return ok && dir != "" && (rest == "" || strings.HasPrefix(rest, separator))
}
