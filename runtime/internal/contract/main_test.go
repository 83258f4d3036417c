//go:build unix

package contract

import (
	"os"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/proc"
)

func TestMain(m *testing.M) {
	proc.Init()
	runStandIn()
	os.Exit(run(m))
}
