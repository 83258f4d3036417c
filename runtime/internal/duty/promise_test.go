package duty_test

import (
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
	"github.com/agentrt/agentrt/runtime/internal/duty"
)

func TestPromisedRecordKeepsItsFields(t *testing.T) {
	promise.Stored[duty.Record](t, "duty")
}
