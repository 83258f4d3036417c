package team

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/secret"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// Check checks a role's work, and in worktree mode merges it.
func (t *Team) Check(ctx context.Context, c org.Check) org.Checked {
	answer, terms := org.Checked{Number: c.Number, Outcome: org.Passed}, t.terms(c.Revision, nil)
	settings := t.revision(c.Revision).File.Workspace
	var err error
	if trees := t.grounds.trees; trees != nil {
		answer.Head, err = trees.Merge(ctx, terms, workspace.Offer{Number: c.Number, Role: c.Role, Task: c.Task, Title: c.Title})
	} else if settings.Checked() {
		err = t.grounds.folder.Check(ctx, terms)
	}
	if err == nil && c.Task == "" {
		err = t.checkOutputs(ctx, &answer)
	}
	if conflict, is := errors.AsType[*workspace.Conflict](err); is {
		answer.Outcome, answer.Paths, answer.Output = org.Conflicted, conflict.Paths, conflict.Output
	} else if failure, is := errors.AsType[*workspace.Failure](err); is {
		answer.Outcome, answer.Command, answer.Output = org.CheckFailed, failure.Command, failure.Output
	} else if err != nil {
		answer.Outcome = org.Broken
		answer.Output, answer.Hint, _ = strings.Cut(err.Error(), "\n  ")
	}
	return secret.Redact(&t.secrets, answer)
}

// maxOutputsListed bounds the files that an event and a result name.
const maxOutputsListed = 1000

// checkOutputs is the last part of the goal's check.
func (t *Team) checkOutputs(ctx context.Context, answer *org.Checked) error {
	var found workspace.Outputs
	var err error
	if trees := t.grounds.trees; trees != nil {
		found, err = trees.Outputs(ctx)
	} else {
		found, err = t.grounds.folder.Outputs(ctx)
	}
	if err != nil {
		return fmt.Errorf("look for workspace.outputs: %w", err)
	}
	files := found.Files()
	answer.Outputs, answer.Missing = files[:min(len(files), maxOutputsListed)], found.Missing
	if len(found.Missing) > 0 {
		answer.Outcome = org.CheckFailed
	}
	return nil
}

// Outputs finds what there is of workspace.outputs, merged or not, once no agent is at work.
func (t *Team) Outputs(ctx context.Context) (workspace.Outputs, error) {
	if trees := t.grounds.trees; trees != nil {
		return trees.Drafts(ctx, t.revision(t.grounds.revision).File.Roles[0].ID)
	}
	return t.grounds.folder.Outputs(ctx)
}
