package config

import (
	"time"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// Limits are the [limits] keys.
type Limits struct {
	MaxConcurrent int
	MaxCalls      int
	MaxRespawns   int
	// MaxHops is 0 for no limit.
	MaxHops                 int
	Stall, ToolStall, Drain time.Duration
}

func readLimits(t *tomlfile.Value) Limits {
	return Limits{
		MaxConcurrent: t.Get("max_concurrent").Int(4, 1),
		MaxCalls:      t.Get("max_calls").Int(200, 1),
		MaxHops:       t.Get("max_hops").Int(50, 0),
		MaxRespawns:   t.Get("max_respawns").Int(0, 0),
		Stall:         positiveDuration(t.Get("stall"), 5*time.Minute),
		ToolStall:     positiveDuration(t.Get("tool_stall"), 10*time.Minute),
		Drain:         positiveDuration(t.Get("drain"), 2*time.Minute),
	}
}
