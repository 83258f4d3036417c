package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// fileFlag gives a command -f, which [orgFile] reads.
func fileFlag(cmd *cobra.Command) {
	cmd.Flags().StringP("file", "f", view.DefaultFile, "the org `FILE`")
	cobra.CheckErr(cmd.MarkFlagFilename("file", "toml"))
}

// unreadFileFlag lets an alias or a script give -f to every command alike.
func unreadFileFlag(cmd *cobra.Command) {
	fileFlag(cmd)
	cmd.Flag("file").Usage = "an org `FILE`, which makes no difference to this command"
}

func orgFile(cmd *cobra.Command) view.File {
	if flag := cmd.Flag("file"); flag != nil {
		return view.File(flag.Value.String())
	}
	return view.DefaultFile
}

// orgFiles is for a command that also takes files as arguments.
func orgFiles(cmd *cobra.Command, args []string) []view.File {
	var files []view.File
	if len(args) == 0 || cmd.Flag("file").Changed {
		files = append(files, orgFile(cmd))
	}
	for _, arg := range args {
		files = append(files, view.File(arg))
	}
	return files
}

// A latestRun is what a command finds when it looks at an org from outside.
type latestRun struct {
	*runtime.Console
	file   view.File
	status api.Status
}

// withConsole calls do on the command's org, whether or not some process runs it.
// It loads neither the org file nor a plugin.
func withConsole(cmd *cobra.Command, do func(*runtime.Console) error) error {
	host, err := runtime.Open(runtime.Options{})
	if err != nil {
		return err
	}
	defer host.Close()
	return do(host.Console(string(orgFile(cmd))))
}

func withLatestRun(cmd *cobra.Command, do func(latestRun) error) error {
	return withConsole(cmd, func(console *runtime.Console) error {
		status, err := console.Status(cmd.Context())
		if err != nil {
			return err
		}
		return do(latestRun{console, orgFile(cmd), status})
	})
}

// withLiveRun is for an order that needs a process to take it. If there is none,
// the error ends in instead, or in how to start a run.
func withLiveRun(cmd *cobra.Command, instead string, do func(latestRun) error) error {
	return withLatestRun(cmd, func(run latestRun) error {
		err := do(run)
		if !errors.Is(err, runtime.ErrNotRunning) {
			return err
		}
		if run.status.Result != nil {
			instead = "its last run is over; start a new one with: agentrt run"
		}
		return fmt.Errorf("%s: %w\n  %s", run.file, err, instead)
	})
}

// neverRun reports whether err says no more than that the org has no runs. Without
// its file, the name may be a slip, and the org that was meant still at work.
func neverRun(cmd *cobra.Command, err error) bool {
	_, absent := os.Stat(string(orgFile(cmd)))
	return errors.Is(err, runtime.ErrNoRun) && absent == nil
}

// whenHeard is what to add to a receipt if no agent will act on it yet.
func (r latestRun) whenHeard() string {
	switch {
	case r.status.Held:
		return "the run is paused, and begins no new turn; " + r.file.Hint(r.status.Hint) + "\n"
	case r.status.State == api.Running && !r.status.Stopping:
		return ""
	}
	return "the run is paused; continue it with: " + r.file.Command("run") + "\n"
}
