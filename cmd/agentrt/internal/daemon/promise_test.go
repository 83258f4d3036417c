package daemon

import (
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
)

func TestPromisedSettingsKeepTheirFields(t *testing.T) {
	promise.Stored[Settings](t, "service")
}
