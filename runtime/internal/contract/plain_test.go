//go:build unix && !real

package contract

import (
	"os"
	"testing"
)

func run(m *testing.M) int { return m.Run() }

func runnable(p Profile) bool { return p.Program == "" }

func equip(_ *testing.T, s Subject) Subject {
	s.Path = os.Getenv("PATH")
	return s
}
