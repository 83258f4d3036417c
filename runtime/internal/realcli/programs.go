// Package realcli gives tests the real coding CLIs: pinned, installed from
// their makers' packages, and cut off from the user's logins and the network.
//
// A test that needs one carries the build tag "real", calls [Isolate] from its
// TestMain and finds the programs with [Path]. Installing needs micromamba,
// which fetches Node and its npm from conda-forge.
//
// Two variables steer it. AGENTRT_RUNNERS lists the runners to test, separated
// by commas; the default is all. AGENTRT_TEST_PROGRAMS names the folder to
// install into; the default is agentrt-test/programs in the user's cache.
package realcli

import (
	_ "embed" // for go:embed
	"fmt"
	"os"
	"slices"
	"strings"
)

const (
	runnersVariable = "AGENTRT_RUNNERS"
	cacheVariable   = "AGENTRT_TEST_PROGRAMS"
)

const condaForge = "conda-forge"

// A program is one pinned executable. A CLI has the name of its runner.
type program struct {
	name    string
	from    string // npm or conda-forge
	pkg     string
	version string
}

var node = program{"node", condaForge, "nodejs", "24"}

// asc compiles plugins/assemblyscript. Like Node, it is there whichever runners are selected.
var asc = program{"asc", "npm", "assemblyscript", "0.28.20"}

// pins has a line for each CLI, with the fields of a program.
//
//go:embed pins.txt
var pins string

var clis = func() (all []program) {
	for line := range strings.Lines(pins) {
		f := strings.Fields(line)
		all = append(all, program{f[0], f[1], f[2], f[3]})
	}
	return all
}()

func find(name string) (program, error) {
	if name == asc.name {
		return asc, nil
	}
	i := slices.IndexFunc(clis, func(p program) bool { return p.name == name })
	if i < 0 {
		return program{}, fmt.Errorf("no program %q is pinned; there are %s", name, strings.Join(pinnedNames(), ", "))
	}
	return clis[i], nil
}

// pinnedNames lists the pinned CLIs.
func pinnedNames() []string {
	var names []string
	for _, p := range clis {
		names = append(names, p.name)
	}
	return names
}

// Version returns the pinned version of a CLI, or "" if there is none.
func Version(name string) string {
	p, _ := find(name)
	return p.version
}

// Selected reports whether AGENTRT_RUNNERS asks for all the named runners.
func Selected(names ...string) bool {
	asked := selection()
	return len(asked) == 0 || !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(asked, name) })
}

func selection() []string {
	return strings.FieldsFunc(os.Getenv(runnersVariable), func(r rune) bool { return r == ',' || r == ' ' })
}
