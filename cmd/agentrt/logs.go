package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime/api"
)

type logsOptions struct {
	follow, asJSON bool
	role           string
}

func logsCommand() *cobra.Command {
	var o logsOptions
	cmd := &cobra.Command{
		Use:   "logs",
		Short: "Show what has happened in the latest run",
		Args:  takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withLatestRun(cmd, func(run latestRun) error { return o.logs(cmd.Context(), run) })
		},
	}
	fileFlag(cmd)
	jsonFlag(cmd, &o.asJSON, "every event, as one JSON object a line")
	cmd.Flags().BoolVar(&o.follow, "follow", false, "go on until the run pauses or ends")
	cmd.Flags().StringVar(&o.role, "role", "", "show only what `ROLE` did, and the mail and tasks that it was given")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("role", completeRoles))
	return cmd
}

func (o logsOptions) logs(ctx context.Context, run latestRun) error {
	roles := roleIDs(run.status)
	if o.role != "" && !slices.ContainsFunc(roles, o.isRole) {
		return fmt.Errorf("run %s has no role %q\n  choose from: %s", run.status.Run, o.role, strings.Join(roles, ", "))
	}
	fmt.Fprint(os.Stderr, view.Scripted(run.status))
	run.status.Tasks = nil // the story hears of each as it is created
	story := view.NewStory(run.status, view.Log)
	for event, err := range run.Events(ctx, run.status.Run, 0, o.follow) {
		if err == nil {
			err = o.print(story, event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o logsOptions) print(story *view.Story, event api.Event) error {
	wanted, err := o.wants(event)
	switch {
	case err != nil, o.asJSON && !wanted:
		return err
	case o.asJSON:
		return printJSON(event)
	}
	// The story hears every event, so that it knows the titles of tasks.
	lines, err := story.Tell(tty.StyleOf(os.Stdout), event)
	if err != nil || !wanted || lines == "" {
		return err
	}
	return printText(lines)
}

func (o logsOptions) wants(event api.Event) (bool, error) {
	if o.role == "" || o.isRole(event.Role) {
		return true, nil
	}
	var given struct{ To, Assignee string }
	err := event.Decode(&given)
	return o.isRole(given.To) || o.isRole(given.Assignee), err
}

func (o logsOptions) isRole(id string) bool { return strings.EqualFold(id, o.role) }

func roleIDs(status api.Status) []string {
	ids := make([]string, len(status.Roles))
	for i, r := range status.Roles {
		ids[i] = r.ID
	}
	return ids
}
