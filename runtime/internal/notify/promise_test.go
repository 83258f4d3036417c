package notify

import (
	"reflect"
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
)

func TestPromisedOutboxKeepsItsFields(t *testing.T) {
	promise.Stored[contents](t, "outbox")
}

func TestPromisedWebhookKeepsItsFields(t *testing.T) {
	promise.Keep(t, "webhook.txt", promise.Fields("body", reflect.TypeFor[message]()))
}
