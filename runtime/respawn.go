package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/org"
)

func (l *liveOrg) Respawn(ctx context.Context, r api.Respawn) error {
	var vet org.Vet
	var refusal error
	var seq int64
	err := l.engine.View(func(s *org.State) {
		seq = s.Seq
		vet, refusal = s.Vetting(org.Respawn{Role: r.Role, Briefing: r.Briefing}, r.Provider, r.Model)
	})
	if err = errors.Join(err, refusal); err != nil {
		return err
	}
	if err := l.engine.Submit(ctx, l.team.Vet(vet)); err != nil {
		return err
	}
	return l.awaitReplacement(ctx, r.Role, seq)
}

func (l *liveOrg) awaitReplacement(ctx context.Context, role string, after int64) error {
	begun := false
	for event, err := range decodeEvents(l.engine.Follow(ctx, after)) {
		switch {
		case err != nil:
			return err
		case !strings.EqualFold(event.Role, role):
		case !begun:
			begun = event.Type == "replacement.begun"
		case event.Type == "replacement.ready":
			return nil
		case event.Type == "replacement.failed", event.Type == "replacement.dropped", event.Type == "agent.given_up":
			var failure org.Failure
			if err := event.Decode(&failure); err != nil {
				return err
			}
			hint := cmp.Or(failure.Hint, "see how it stands with: agentrt status")
			return fmt.Errorf("%s was not replaced: %s\n  %s", event.Role, failure.Reason, hint)
		}
	}
	return errors.New("the run stopped first\n  continue the run, and the replacement, with: agentrt run")
}
