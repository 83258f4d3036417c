package runtime

import (
	"time"

	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// AddPlugin gives the host a plugin of the test's, and a short deadline for steps.
// It must come before any use of the host.
func (h *Host) AddPlugin(source wasm.Source, step time.Duration) {
	h.wasm.Limits.Step, h.plugins = step, append(h.plugins, source)
}
