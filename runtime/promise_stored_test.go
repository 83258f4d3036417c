package runtime

import (
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
)

func TestPromisedAcceptedCopyKeepsItsFields(t *testing.T) {
	promise.Stored[acceptance](t, "accepted")
}
