package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/scaffold"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/internal/preset"
)

func pluginNewCommand() *cobra.Command {
	var plugin scaffold.Plugin
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Write a small working plugin in Go, to make your own",
		Long: "Write a plugin into DIR, with tests, a README and an org to try it in. No file is ever overwritten.\n" +
			"The SDK comes along, so building needs only Go.\n\n" +
			"  cli  drives a program that has its own conversation and tools\n" +
			"  api  calls a model's HTTP endpoint, and gets the tools of agentrt",
		Example:           "  agentrt plugin new acme --kind api",
		Args:              takes("DIR"),
		ValidArgsFunction: completeFolders,
		RunE: func(_ *cobra.Command, args []string) error {
			dir := args[0]
			name, err := nameOfFolder(dir)
			if err != nil {
				return err
			}
			plugin.Name = cmp.Or(plugin.Name, name)
			files, err := plugin.Files()
			if err != nil {
				return err
			}
			if err := writeScaffold(dir, files); err != nil {
				return err
			}
			return printText(view.Scaffolded(dir, plugin.Name, plugin.Kind))
		},
	}
	unreadFileFlag(cmd)
	cmd.Flags().StringVar(&plugin.Kind, "kind", scaffold.Kinds[0], "the `KIND` of runner: cli or api")
	cmd.Flags().StringVar(&plugin.Name, "name", "", "the runner's `NAME` (default: the folder's)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(scaffold.Kinds, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

var completeFolders = firstArgument(cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs))

func nameOfFolder(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	return scaffold.NameFor(filepath.Base(dir)), err
}

// writeScaffold writes all of the files or none.
func writeScaffold(dir string, files []preset.File) error {
	var made creation
	for _, f := range files {
		path := filepath.Join(dir, filepath.FromSlash(f.Path))
		err := made.file(path, f.Content)
		if err == nil {
			continue
		}
		cause := fmt.Sprintf("cannot be written: %v", err)
		if errors.Is(err, fs.ErrExist) {
			cause = "already exists, and plugin new overwrites nothing"
		}
		if left := made.undo(); left != nil {
			return fmt.Errorf("%s %s\n  delete what is left: %w", path, cause, left)
		}
		return fmt.Errorf("%s %s\n  nothing was written; name another folder", path, cause)
	}
	return nil
}
