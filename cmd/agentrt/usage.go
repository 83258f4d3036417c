package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// usageError is a mistake on the command line.
func usageError(cmd *cobra.Command, format string, args ...any) error {
	return fmt.Errorf("%s: %s\n  usage: %s\n  see: %[1]s --help", cmd.CommandPath(), fmt.Sprintf(format, args...), cmd.UseLine())
}

func flagError(cmd *cobra.Command, err error) error {
	if args := cmd.Flags().Args(); !cmd.HasParent() && len(args) > 0 {
		return knownCommand(cmd, args) // the flag may be right for the command that was meant
	}
	return usageError(cmd, "%v", err)
}

func knownCommand(parent *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	next := "list the commands with: " + parent.CommandPath() + " --help"
	if near := parent.SuggestionsFor(args[0]); len(near) > 0 {
		next = "did you mean " + strings.Join(near, " or ") + "?"
	}
	return fmt.Errorf("%s: there is no command %q\n  %s", parent.CommandPath(), args[0], next)
}

// takes accepts exactly the named arguments.
func takes(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return usageError(cmd, "%s is missing", names[len(args)])
		}
		return atMost(len(names))(cmd, args)
	}
}

// takesRun accepts the name of a run. An empty one would be the start of every id.
func takesRun(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && args[0] == "" {
		return usageError(cmd, "RUN is empty")
	}
	return takes("RUN")(cmd, args)
}

func atMost(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) <= n:
			return nil
		case n == 0 && strings.HasSuffix(args[0], ".toml") && cmd.Flags().Lookup("file") != nil:
			return usageError(cmd, "name the org file with -f %s", args[0])
		}
		return usageError(cmd, "the argument %q is one too many", args[n])
	}
}
