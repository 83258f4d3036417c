package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
)

func importCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Turn a monomind org file into an org file",
		Long: "Print a monomind org file as TOML, and list on stderr what could not be carried over.\n" +
			"Run it in the project's folder: agentrt import .monomind/orgs/team.json > org.toml",
		Args:              takes("FILE"),
		ValidArgsFunction: cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			host, err := runtime.Open(runtime.Options{})
			if err != nil {
				return err
			}
			defer host.Close()
			imported, err := host.Import(cmd.Context(), args[0])
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(imported)
			}
			fmt.Fprint(os.Stderr, view.Warnings(tty.StyleOf(os.Stderr), imported.Warnings))
			return printText(imported.TOML)
		},
	}
	unreadFileFlag(cmd)
	jsonFlag(cmd, &asJSON, "the text and the warnings as one JSON object")
	return cmd
}
