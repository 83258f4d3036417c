package post

import (
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
	"github.com/agentrt/agentrt/runtime/internal/org"
)

func TestPromisedSpoolKeepsItsFields(t *testing.T) {
	promise.Stored[Card](t, "card")
	promise.Stored[org.Parcel](t, "parcel")
}
