package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// lastRun names an org's newest run.
const lastRun = "last"

func runsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "runs",
		Short: "List the org's runs, oldest first",
		Args:  takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withConsole(cmd, func(console *runtime.Console) error {
				runs, err := console.Runs(cmd.Context())
				switch {
				case neverRun(cmd, err), err == nil && len(runs) == 0:
					runs = []api.Summary{}
					fmt.Fprintln(os.Stderr, "the org has no runs; start one with: "+orgFile(cmd).Command("run"))
				case err != nil:
					return err
				}
				if asJSON {
					return printJSON(runs)
				}
				return printText(view.Runs(tty.StyleOf(os.Stdout), runs))
			})
		},
	}
	fileFlag(cmd)
	jsonFlag(cmd, &asJSON, "the runs as JSON")
	return cmd
}
