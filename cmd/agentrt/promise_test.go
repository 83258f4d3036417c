package main

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/internal/promise"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

func TestPromisedCommandsKeepTheirFlags(t *testing.T) {
	var lines []string
	root := rootCommand()
	root.InitDefaultHelpCmd()
	eachCommand(root, func(cmd *cobra.Command) {
		lines = append(lines, cmd.CommandPath())
		cmd.InheritedFlags() // which adds them to its own
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			name := cmd.CommandPath() + " --" + f.Name
			if f.NoOptDefVal == "" {
				name += " VALUE"
			}
			lines = append(lines, fmt.Sprintf("%s, by default %q", name, f.DefValue))
			if f.Shorthand != "" {
				lines = append(lines, name+", or -"+f.Shorthand)
			}
		})
	})
	promise.Keep(t, "commands.txt", lines)
}

// printed has what each command prints with --json. A release's scripts hold real output too,
// but cannot bring out every field.
var printed = map[string]any{
	"validate": verdict{}, "import": runtime.Imported{}, "doctor": diagnosis{},
	"run": api.Event{}, "run --detach": api.Started{}, "stop": api.Status{}, "reload": []api.Change{},
	"serve": api.Notice{}, "worker": runtime.WorkerEvent{},
	"status": api.Status{}, "logs": api.Event{}, "runs": []api.Summary{}, "report": api.Report{}, "replay": api.Status{},
	"dashboard": dashboardLink{},
	"inbox":     api.Status{}.Pending, "send": sentMessage{}, "fork": view.Fork{},
	"plugin add": runtime.Plugin{}, "plugin update": runtime.Plugin{}, "plugin inspect": runtime.Plugin{},
	"plugin sync": []runtime.Plugin{}, "plugin list": []runtime.Plugin{}, "plugin test": runtime.PluginCheck{},
	"memory": []api.MemoryEntry{}, "memory list": []api.MemoryEntry{}, "memory search": []api.MemoryEntry{}, "memory forget": []api.MemoryEntry{},
	"prune": []api.Summary{}, "version": version{},
}

func TestPromisedOutputKeepsItsFields(t *testing.T) {
	eachCommand(rootCommand(), func(cmd *cobra.Command) {
		if cmd.Flag("json") != nil && printed[cmd.CommandPath()[len("agentrt "):]] == nil {
			t.Errorf("what %s --json prints is not listed", cmd.CommandPath())
		}
	})
	var lines []string
	for command, value := range printed {
		lines = append(lines, promise.Fields(command+": ", reflect.TypeOf(value))...)
	}
	promise.Keep(t, "output.txt", lines)
}
