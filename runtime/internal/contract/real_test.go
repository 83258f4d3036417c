//go:build unix && real

package contract

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/realcli"
)

func run(m *testing.M) int { return realcli.Isolate(m) }

func runnable(p Profile) bool { return realcli.Selected(cmp.Or(p.Program, p.Runner)) }

func equip(t *testing.T, s Subject) Subject {
	s.Path = realcli.Path(t, strings.Fields(s.Program)...)
	s.Aliases = map[string]string{os.Getenv("AGENTRT_TEST_PROGRAMS"): "/programs"}
	return s
}
