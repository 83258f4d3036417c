package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

// An environment gives the variables in patterns, which are paths as a shell would
// expand them, such as "${CARGO_HOME:-$HOME/.cargo}/bin".
type environment map[string]string

// newEnvironment fills in the XDG folders, and CACHES and CONFIGS, which are
// where programs that follow the system's own custom keep those.
func newEnvironment(entries []string) environment {
	env := environment{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	if home := env["HOME"]; home != "" {
		for name, dir := range map[string]string{"CACHE": ".cache", "CONFIG": ".config", "DATA": ".local/share", "STATE": ".local/state"} {
			name = "XDG_" + name + "_HOME"
			env[name] = cmp.Or(env[name], filepath.Join(home, dir))
		}
	}
	env["CACHES"], env["CONFIGS"] = env["XDG_CACHE_HOME"], env["XDG_CONFIG_HOME"]
	if runtime.GOOS == "darwin" && env["HOME"] != "" {
		env["CACHES"], env["CONFIGS"] = env["HOME"]+"/Library/Caches", env["HOME"]+"/Library/Application Support"
	}
	return env
}

func (e environment) home() string { return realpath.Of(e["HOME"]) }

func (e environment) coversHome(path string) bool {
	return path == "/" || realpath.Within(e.home(), path)
}

func (e environment) abbreviate(path string) string {
	if home := e.home(); len(home) > 1 && realpath.Within(path, home) {
		return "~" + path[len(home):]
	}
	return path
}

// expand returns the absolute paths that patterns stand for. A variable may hold a
// list, as PATH does. A pattern whose first variable is not set stands for none.
func (e environment) expand(patterns []string) []string {
	var paths []string
	for _, pattern := range patterns {
		list, err := shell.Expand(pattern, func(name string) string { return e[name] })
		bare, _ := shell.Expand(pattern, func(string) string { return "" })
		if err != nil || list == bare && strings.HasPrefix(pattern, "$") {
			continue
		}
		for _, path := range filepath.SplitList(list) {
			if filepath.IsAbs(path) {
				paths = append(paths, filepath.Clean(path))
			}
		}
	}
	return paths
}

// prepare is expand, and makes each missing folder whose pattern ends in a slash:
// a sandbox cannot grant what is not there, nor may its tree make it.
func (e environment) prepare(patterns []string) []string {
	for _, pattern := range patterns {
		if strings.HasSuffix(pattern, "/") {
			for _, dir := range e.expand([]string{pattern}) {
				if exists(e["HOME"]) || !realpath.Within(dir, e["HOME"]) {
					_ = os.MkdirAll(dir, 0o700) // a program that needs it fails, and is told why
				}
			}
		}
	}
	return e.expand(patterns)
}

// pathOutside returns PATH without the folders that lie in dir or are reached through it.
func (e environment) pathOutside(dir string) string {
	dir = realpath.Of(dir)
	return strings.Join(slices.DeleteFunc(e.expand([]string{"$PATH"}), func(folder string) bool {
		folder, trusted := realpath.Resolve(folder, dir)
		return !trusted || realpath.Within(folder, dir)
	}), string(filepath.ListSeparator))
}

// find returns the program that PATH has under a name, or "".
func (e environment) find(name string) string {
	for _, dir := range e.expand([]string{"$PATH"}) {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}
