package runtime

import (
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/config"
)

func TestLetterCaseNeitherMovesARoleNorHidesItsMove(t *testing.T) {
	placed := func(role, label string) *config.Org {
		return &config.Org{Roles: []*config.Role{{ID: role, Worker: label}}}
	}
	if movesRoles(placed("dev", "big"), placed("dev", "BIG")) {
		t.Error("another spelling of its label counts as a move")
	}
	if !movesRoles(placed("dev", "big"), placed("Dev", "small")) {
		t.Error("another spelling of its id hides a move")
	}
}
