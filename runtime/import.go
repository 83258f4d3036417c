package runtime

import (
	"context"
	"errors"

	"github.com/agentrt/agentrt/internal/preset"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/monomind"
)

// Import turns a monomind org file into the text of an org file that is valid in the
// current folder. notes say what it does not carry over as it was. A file that is not
// such an org is refused with [Problems].
func (h *Host) Import(ctx context.Context, file string) (text string, notes []Problem, err error) {
	runners, _, err := h.runners(ctx)
	if err != nil {
		return "", nil, err
	}
	text, left, err := monomind.Import(file, preset.Monomind(), runners)
	if problems, ok := errors.AsType[config.Problems](err); ok {
		err = publish(problems)
	}
	return text, publish(left), err
}
