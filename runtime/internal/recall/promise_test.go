package recall

import (
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
)

func TestPromisedMemoryKeepsItsFields(t *testing.T) {
	promise.Stored[Entry](t, "memory-entry")
	promise.Stored[ledger](t, "memory-ledger")
}
