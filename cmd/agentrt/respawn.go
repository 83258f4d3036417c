package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime/api"
)

func respawnCommand() *cobra.Command {
	var order api.Respawn
	cmd := &cobra.Command{
		Use:   "respawn ROLE",
		Short: "Replace a role's agent with a new one",
		Long: "Replace a role's agent with a new one, which starts from a briefing. The role keeps its mail,\n" +
			"tasks, workspace and spend. A running turn first gets limits.drain to finish.\n" +
			"If the new agent fails before its provider has answered, the old one comes back.",
		Args:              takes("ROLE"),
		ValidArgsFunction: firstArgument(completeRoles),
		RunE: func(cmd *cobra.Command, args []string) error {
			order.Role = args[0]
			const instead = "an agent is replaced in a live run; continue the run with: agentrt run"
			return withLiveRun(cmd, instead, func(run latestRun) error { return respawn(cmd.Context(), run, order) })
		},
	}
	fileFlag(cmd)
	cmd.Flags().StringVar(&order.Provider, "provider", "", "the `NAME` of another provider in the org file")
	cmd.Flags().StringVar(&order.Model, "model", "", "the `NAME` of another model")
	cmd.Flags().StringVar(&order.Briefing, "briefing", "", "`TEXT` to tell the new agent")
	return cmd
}

func respawn(ctx context.Context, run latestRun, order api.Respawn) error {
	busy := func(r api.Role) bool { return strings.EqualFold(r.ID, order.Role) && r.State == "working" }
	if i := slices.IndexFunc(run.status.Roles, busy); i >= 0 {
		fmt.Fprintf(os.Stderr, "%s is in a turn: if the order is sound, that first gets limits.drain to finish\n", run.status.Roles[i].ID)
	}
	if err := run.Respawn(ctx, order); err != nil {
		return err
	}
	receipt, err := replacementReceipt(ctx, run, order.Role)
	if err != nil {
		return err
	}
	return printText(receipt + run.whenHeard())
}

// replacementReceipt goes by the events, because a new agent that was ready a
// moment ago may have been rolled back since.
func replacementReceipt(ctx context.Context, run latestRun, role string) (receipt string, failure error) {
	for event, err := range run.Events(ctx, run.status.Run, api.EventQuery{After: run.status.Seq}) {
		var e struct{ Provider, Model, Reason string }
		if err == nil {
			err = event.Decode(&e)
		}
		switch {
		case err != nil:
			return "", err
		case !strings.EqualFold(event.Role, role):
		case event.Type == "agent.replaced":
			receipt, failure = view.Respawned(event.Role, e.Provider, e.Model), nil
		case event.Type == "replacement.failed", event.Type == "replacement.dropped":
			failure = fmt.Errorf("%s was not replaced: %s\n  the old agent is back; see it with: agentrt status", event.Role, e.Reason)
		}
	}
	return receipt, failure
}
