package runtime

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/team"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// A survey is what an org in worktree mode has to know of its repository.
type survey struct{ missing, warnings []Problem }

func takeSurvey(ctx context.Context, file string, plan team.Plan) (s survey) {
	w := plan.File.Workspace
	if w.Mode != config.Worktree {
		return s
	}
	problem := func(text string) Problem {
		cause, hint, _ := strings.Cut(text, "\n  ")
		return Problem{File: file, Cause: cause, Hint: strings.ReplaceAll(hint, "\n  ", "; ")}
	}
	own := slices.AppendSeq(slices.Collect(maps.Keys(plan.File.Source)), maps.Keys(plan.Scripts))
	warnings, err := workspace.Survey(ctx, w, own...)
	if err != nil {
		s.missing = append(s.missing, problem(err.Error()))
	}
	for _, text := range warnings {
		s.warnings = append(s.warnings, problem(text))
	}
	return s
}
