package config_test

import (
	"testing"

	"github.com/agentrt/agentrt/internal/promise"
	"github.com/agentrt/agentrt/runtime/internal/config"
)

// An org that leaves a key out relies on its default.
func TestPromisedDefaultsHold(t *testing.T) {
	settled := func(org *config.Org) []any {
		lead := org.Roles[0]
		return []any{org.Unattended, org.Workspace, org.Budget, org.Daily, org.Limits, org.Memory, lead.Policy, lead.Sandbox.Settings, lead.Fence}
	}
	for _, release := range promise.Releases(t) {
		dir := t.TempDir()
		spelt := "runner = 'careful'\n" + readText(t, release.Path("defaults.toml"))
		expect(t, settled(load(t, write(t, dir, "small.toml", smallest))), settled(load(t, write(t, dir, "spelt.toml", spelt))))
	}
}
