package main

import "github.com/spf13/cobra"

// helpCommand replaces cobra's, which takes an unknown command for no mistake.
func helpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Explain a command",
		GroupID: "Keep",
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, _, err := cmd.Root().Find(args)
			if err != nil {
				return err
			}
			if !topic.HasParent() && len(args) > 0 {
				return knownCommand(topic, args)
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
	unreadFileFlag(cmd)
	return cmd
}
