package main

import (
	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/runtime/api"
)

func denyCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:               "deny ID",
		Short:             "Refuse a request",
		Args:              takes("ID"),
		ValidArgsFunction: firstArgument(completeRequests),
		RunE: func(cmd *cobra.Command, args []string) error {
			return decide(cmd, args[0], api.Decision{Reason: reason}, "denied")
		},
	}
	fileFlag(cmd)
	cmd.Flags().StringVar(&reason, "reason", "", "`TEXT` that tells the agent why, or what to do instead")
	return cmd
}
