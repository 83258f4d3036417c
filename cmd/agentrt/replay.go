package main

import (
	"errors"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
)

const runHelp = "RUN is an id from agentrt runs, a start or end of one that no other has, or last.\n" +
	"SEQ is the seq of an event in agentrt logs --run RUN --json."

func replayCommand() *cobra.Command {
	var asJSON bool
	var at position
	cmd := &cobra.Command{
		Use:               "replay RUN",
		Short:             "Show a run as it was after any of its events",
		Long:              "Show a run as it was after any of its events. It calls no model, and changes nothing.\n\n" + runHelp,
		Args:              takesRun,
		ValidArgsFunction: firstArgument(completeRuns),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withConsole(cmd, func(console *runtime.Console) error {
				status, err := console.Replay(cmd.Context(), args[0], int64(at))
				switch {
				case err != nil:
					return err
				case asJSON:
					return printJSON(status)
				}
				return printText(view.Replay(tty.StyleOf(os.Stdout), orgFile(cmd), status))
			})
		},
	}
	fileFlag(cmd)
	jsonFlag(cmd, &asJSON, "the status as JSON")
	cmd.Flags().Var(&at, "at", "the `SEQ` of the event; by default the last")
	return cmd
}

// A position is a flag that names an event. It is 0 until it is set.
type position int64

func (p *position) String() string { return strconv.FormatInt(int64(*p), 10) }
func (*position) Type() string     { return "seq" }

func (p *position) Set(text string) error {
	seq, err := strconv.ParseInt(text, 10, 64)
	if err != nil || seq < 1 {
		return errors.New("events are numbered from 1")
	}
	*p = position(seq)
	return nil
}
