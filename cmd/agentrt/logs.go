package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

type logsOptions struct {
	follow, denied, asJSON bool
	role, run              string
	// provider is the one that the role was last started on.
	provider string
}

func logsCommand() *cobra.Command {
	var o logsOptions
	cmd := &cobra.Command{
		Use:   "logs",
		Short: "Show what has happened in a run",
		Args:  takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if o.run == "" {
				return usageError(cmd, "--run is empty")
			}
			return withConsole(cmd, func(console *runtime.Console) error { return o.logs(cmd.Context(), console, orgFile(cmd)) })
		},
	}
	fileFlag(cmd)
	jsonFlag(cmd, &o.asJSON, "every event, as one JSON object a line")
	cmd.Flags().BoolVar(&o.follow, "follow", false, "go on until the run pauses or ends")
	cmd.Flags().BoolVar(&o.denied, "denied", false, "show only the calls that the policy denied, each with its rule")
	cmd.Flags().StringVar(&o.role, "role", "", "show only what `ROLE` did, and the mail and tasks that it was given")
	cmd.Flags().StringVar(&o.run, "run", lastRun, "the `RUN`: its id, or a start or end of that")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("run", completeRuns))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("role", completeRoles))
	return cmd
}

func (o *logsOptions) logs(ctx context.Context, console *runtime.Console, file view.File) error {
	status, err := console.Replay(ctx, o.run, 0)
	if err != nil {
		return err
	}
	known := slices.ContainsFunc(view.Members(status), func(m view.Member) bool { return o.isRole(m.ID) })
	if o.role != "" && !known {
		return fmt.Errorf("run %s has no role %q\n  choose from: %s", status.Run, o.role, strings.Join(roleIDs(status), ", "))
	}
	if o.follow && o.role != "" && (status.State == api.Running || status.Held) {
		defer spare(ctx, console, o.role)()
	}
	fmt.Fprint(os.Stderr, view.Scripted(status))
	status.Tasks = nil // the story hears of each as it is created
	story := view.NewStory(file, status, view.Log)
	for event, err := range console.Events(ctx, status.Run, api.EventQuery{Follow: o.follow}) {
		if err == nil {
			err = o.print(story, event)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// spare has a role parked last, until stop is called.
func spare(ctx context.Context, console *runtime.Console, role string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		// Any error but a refusal says that the run has gone, which its events show.
		err := console.Watch(ctx, role)
		if _, refused := errors.AsType[*api.Error](err); refused {
			fmt.Fprint(os.Stderr, "warning: the role may be parked although you watch it: "+view.Error(err))
		}
	})
	return func() {
		cancel()
		watching.Wait()
	}
}

func (o *logsOptions) print(story *view.Story, event api.Event) error {
	wanted, err := o.wants(event)
	wanted = wanted && (!o.denied || event.Type == "policy.denied")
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

// wants must hear every event, to know whose pauses hold the role up.
func (o *logsOptions) wants(event api.Event) (bool, error) {
	if o.role == "" {
		return true, nil
	}
	var named struct{ To, Assignee, Provider string }
	err := event.Decode(&named)
	switch event.Type {
	case "agent.started":
		if o.isRole(event.Role) {
			o.provider = named.Provider
		}
	case "provider.paused", "provider.resumed":
		return named.Provider == o.provider, err
	}
	return o.isRole(event.Role) || o.isRole(named.To) || o.isRole(named.Assignee), err
}

func (o *logsOptions) isRole(id string) bool { return strings.EqualFold(id, o.role) }

func roleIDs(status api.Status) []string {
	ids := make([]string, len(status.Roles))
	for i, r := range status.Roles {
		ids[i] = r.ID
	}
	return ids
}
