package digest

import (
	"fmt"
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
)

func TestPromisedDigestChangesOnlyWithItsVersion(t *testing.T) {
	promise.Stored[saved](t, fmt.Sprint("digest-", version))
}
