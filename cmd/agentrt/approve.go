package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/runtime/api"
)

func approveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "approve ID",
		Short:             "Let the one call of a request run",
		Args:              takes("ID"),
		ValidArgsFunction: firstArgument(completeRequests),
		RunE: func(cmd *cobra.Command, args []string) error {
			return decide(cmd, args[0], api.Decision{Approve: true}, "approved")
		},
	}
	fileFlag(cmd)
	return cmd
}

func decide(cmd *cobra.Command, id string, decision api.Decision, receipt string) error {
	return withLatestRun(cmd, func(run latestRun) error {
		if err := run.Decide(cmd.Context(), id, decision); err != nil {
			return err
		}
		return printText(receipt + " " + strings.ToLower(id) + "\n" + run.whenHeard())
	})
}
