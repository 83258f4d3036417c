package workspace

import (
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
)

func TestPromisedLedgersKeepTheirFields(t *testing.T) {
	promise.Stored[runLedger](t, "run-ledger")
	promise.Stored[treeLedger](t, "tree-ledger")
}
