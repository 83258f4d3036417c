package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

type forkOptions struct {
	at     position
	fresh  bool
	asJSON bool
}

func forkCommand() *cobra.Command {
	var o forkOptions
	cmd := &cobra.Command{
		Use:   "fork RUN --at SEQ",
		Short: "Make a new run from the state of another after any of its events",
		Long: "Make a new run from the state of another after any of its events, for run to continue.\n" +
			"Files are rewound only in worktree mode, and agents start from briefings.\nA fork of the unfinished run takes its place.\n\n" + runHelp,
		Args:              takesRun,
		ValidArgsFunction: firstArgument(completeRuns),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.at == 0 {
				return usageError(cmd, "--at SEQ is missing")
			}
			return withConsole(cmd, func(console *runtime.Console) error { return o.fork(cmd.Context(), console, orgFile(cmd), args[0]) })
		},
	}
	fileFlag(cmd)
	jsonFlag(cmd, &o.asJSON, "the new run as JSON")
	cmd.Flags().Var(&o.at, "at", "the `SEQ` of the last event to keep")
	cmd.Flags().BoolVar(&o.fresh, "fresh", false, "give up an unfinished run other than RUN")
	return cmd
}

func (o forkOptions) fork(ctx context.Context, console *runtime.Console, file view.File, run string) error {
	forked, err := console.Fork(ctx, run, runtime.ForkOptions{At: int64(o.at), Fresh: o.fresh})
	if err != nil {
		return err
	}
	fork := view.Fork{Status: forked.Status}
	if ended := forked.Abandoned; ended != nil {
		fork.Abandoned, fork.Kept = ended.Run, ended.Result.Kept
	}
	// Events that were decided together stay together, so it may have kept a few more.
	for event, err := range console.Events(ctx, forked.Status.Run, api.EventQuery{After: int64(o.at)}) {
		if err == nil && event.Type == "run.forked" {
			err = event.Decode(&fork.Origin)
		}
		if err != nil {
			return err
		}
	}
	if o.asJSON {
		return printJSON(fork)
	}
	return printText(view.Forked(tty.StyleOf(os.Stdout), file, fork))
}
