package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

func completionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print a script that completes commands, roles, requests and runs",
		Example: "  source <(agentrt completion bash)\n" +
			"  source <(agentrt completion zsh)\n" +
			"  agentrt completion fish | source\n" +
			"  agentrt completion powershell | Out-String | Invoke-Expression",
		Args:      takes("the shell"),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(os.Stdout, true)
			case "zsh":
				return root.GenZshCompletion(os.Stdout)
			case "fish":
				return root.GenFishCompletion(os.Stdout, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(os.Stdout)
			}
			return usageError(cmd, "there is no script for the shell %q", args[0])
		},
	}
	unreadFileFlag(cmd)
	return cmd
}

func completeFiles(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"toml"}, cobra.ShellCompDirectiveFilterFileExt
}

func completeRoles(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return completeFromStatus(cmd, roleIDs)
}

// firstArgument completes nothing after the first argument.
func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, prefix)
	}
}

func completeRuns(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	names := []string{lastRun}
	err := withConsole(cmd, func(console *runtime.Console) error {
		runs, err := console.Runs(cmd.Context())
		for _, run := range runs {
			names = append(names, cobra.CompletionWithDesc(run.Run, string(run.State)))
		}
		return err
	})
	if err != nil {
		cobra.CompDebugln(err.Error(), false)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeRequests(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return completeFromStatus(cmd, func(status api.Status) (ids []string) {
		for _, r := range status.Pending {
			// Part of a command would invite an approval of the unseen rest.
			ids = append(ids, cobra.CompletionWithDesc(r.ID, view.Asks(r)))
		}
		return ids
	})
}

func completeFromStatus(cmd *cobra.Command, pick func(api.Status) []string) (words []string, _ cobra.ShellCompDirective) {
	err := withLatestRun(cmd, func(run latestRun) error {
		words = pick(run.status)
		return nil
	})
	if err != nil {
		cobra.CompDebugln(err.Error(), false)
	}
	return words, cobra.ShellCompDirectiveNoFileComp
}
