package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime/api"
)

func approveCommand() *cobra.Command {
	var always bool
	cmd := &cobra.Command{
		Use:               "approve ID",
		Short:             "Approve a call, a gate or held mail",
		Args:              takes("ID"),
		ValidArgsFunction: firstArgument(completeRequests),
		RunE: func(cmd *cobra.Command, args []string) error {
			return decide(cmd, args[0], api.Decision{Approve: true, Always: always}, "approved")
		},
	}
	fileFlag(cmd)
	cmd.Flags().BoolVar(&always, "always", false, "let that role make such calls for the rest of the run; inbox shows which")
	return cmd
}

func decide(cmd *cobra.Command, id string, decision api.Decision, receipt string) error {
	return withLatestRun(cmd, func(run latestRun) error {
		decision.Run = run.status.Run
		if err := run.Decide(cmd.Context(), id, decision); err != nil {
			return err
		}
		receipt += " " + strings.ToLower(id)
		for _, r := range run.status.Pending {
			if decision.Always && strings.EqualFold(r.ID, id) {
				receipt += ", and for the rest of the run " + view.Widened(r)
			}
		}
		return printText(receipt + "\n" + run.whenHeard())
	})
}
