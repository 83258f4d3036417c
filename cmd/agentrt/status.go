package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the latest run: its roles, tasks, spend and memory",
		Args:  takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withLatestRun(cmd, func(run latestRun) error {
				if asJSON {
					return printJSON(run.status)
				}
				return printText(view.Status(tty.StyleOf(os.Stdout), run.file, run.status, time.Now()))
			})
		},
	}
	fileFlag(cmd)
	jsonFlag(cmd, &asJSON, "the status as JSON")
	return cmd
}
