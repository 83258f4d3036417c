package runtime

import (
	"context"

	"github.com/agentrt/agentrt/internal/preset"
	"github.com/agentrt/agentrt/runtime/internal/monomind"
)

// Imported is an org file that [Host.Import] has made.
type Imported struct {
	// TOML is its text, which is valid in the current folder.
	TOML string `json:"toml"`
	// Warnings say what was not carried over as it was.
	Warnings []Problem `json:"warnings"`
}

// Import turns a monomind org file into one of agentrt's. It writes nothing. A file that is
// not such an org is refused with [Problems].
func (h *Host) Import(ctx context.Context, file string) (Imported, error) {
	runners, _, err := h.runners(ctx)
	if err != nil {
		return Imported{}, err
	}
	text, left, err := monomind.Import(file, preset.Monomind(), runners)
	return Imported{TOML: text, Warnings: append([]Problem{}, publish(left)...)}, published(err)
}
