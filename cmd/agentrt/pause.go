package main

import (
	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime/api"
)

func pauseCommand() *cobra.Command {
	var off bool
	cmd := &cobra.Command{
		Use:   "pause",
		Short: "Hold back new turns, and keep the run's process",
		Long: "Hold back new turns, and keep the run's process. Turns that are running go on.\n" +
			"The pause lasts until pause --off, or run.\n" +
			"pause --off also ends the pauses of providers before their reset time.",
		Args: takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			order := api.Hold
			if off {
				order = api.Release
			}
			return withLiveRun(cmd, "its run is paused already; continue it with: agentrt run", func(run latestRun) error {
				if err := run.Control(cmd.Context(), order); err != nil {
					return err
				}
				if off {
					return printText(view.Released(run.status))
				}
				status, err := run.Status(cmd.Context())
				if err != nil {
					return err
				}
				return printText(view.Held(run.file, status))
			})
		},
	}
	fileFlag(cmd)
	cmd.Flags().BoolVar(&off, "off", false, "let new turns begin again, also on paused providers")
	return cmd
}
