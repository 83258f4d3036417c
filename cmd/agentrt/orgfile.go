package main

import (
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

func orgFile(cmd *cobra.Command) view.File { return view.File(cmd.Flag("file").Value.String()) }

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

// withLatestRun calls do on the latest run of the command's org, whether or not
// some process runs it. It loads neither the org file nor a plugin.
func withLatestRun(cmd *cobra.Command, do func(latestRun) error) error {
	host, err := runtime.Open(runtime.Options{})
	if err != nil {
		return err
	}
	defer host.Close()
	run := latestRun{file: orgFile(cmd)}
	run.Console = host.Console(string(run.file))
	if run.status, err = run.Status(cmd.Context()); err != nil {
		return err
	}
	return do(run)
}

// whenHeard is what to add to a receipt if no agent will act on it yet.
func (r latestRun) whenHeard() string {
	switch {
	case r.status.Held:
		return "the run is paused, and begins no new turn; " + r.status.Hint + "\n"
	case r.status.State == api.Running && !r.status.Stopping:
		return ""
	}
	return "the run is paused; continue it with: " + r.file.Command("run") + "\n"
}
