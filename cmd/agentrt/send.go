package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

// maxInput is the run's own limit for a message.
const maxInput = 2 << 20

// A sentMessage is what send prints as JSON. It has an answer if one was waited for.
type sentMessage struct {
	Run    string  `json:"run"`
	Answer *string `json:"answer,omitempty"`
}

func sendCommand() *cobra.Command {
	var wait, asJSON bool
	cmd := &cobra.Command{
		Use:   "send ROLE TEXT",
		Short: "Mail a role",
		Long: "Mail a role. It reaches a working agent at its next tool call, and wakes one that rests.\n" +
			"With - as the TEXT, the message is read from stdin. The answer goes to the inbox.",
		Args:              takes("ROLE", "TEXT"),
		ValidArgsFunction: firstArgument(completeRoles),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := messageText(args[1])
			if err != nil {
				return err
			}
			return withLatestRun(cmd, func(run latestRun) error {
				message := api.Message{To: args[0], Text: text}
				if err := run.Send(cmd.Context(), message); err != nil {
					return err
				}
				receipt := "sent to " + safe.Line(args[0]) + "\n"
				if !wait && (cmd.Flags().Changed("wait") || !tty.Attended() || run.whenHeard() != "") {
					if !asJSON {
						return printText(receipt + run.whenHeard())
					}
					fmt.Fprint(os.Stderr, receipt+run.whenHeard())
					return printJSON(sentMessage{Run: run.status.Run})
				}
				fmt.Fprint(os.Stderr, receipt+"waiting for the answer; after Ctrl-C, find it with: "+run.file.Command("inbox")+"\n")
				reply, err := awaitReply(cmd.Context(), run, message)
				switch {
				case err != nil:
					return err
				case asJSON:
					return printJSON(sentMessage{Run: run.status.Run, Answer: &reply})
				}
				return printText(strings.Join(safe.Lines(reply), "\n") + "\n")
			})
		},
	}
	fileFlag(cmd)
	jsonFlag(cmd, &asJSON, "the run, and any answer that was waited for, as JSON")
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the answer and print it, which is the default on a terminal")
	return cmd
}

func messageText(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, unicode.BOMOverride(encoding.UTF8Validator)), maxInput+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return "", errors.New("the message on stdin is neither UTF-8, nor UTF-16 with a byte order mark\n  convert it to UTF-8")
	case err != nil:
		return "", fmt.Errorf("the message cannot be read from stdin: %w", err)
	case len(text) > maxInput:
		return "", fmt.Errorf("the message on stdin is over %d MiB\n  put it in a file in the workspace, and send the path", maxInput>>20)
	}
	return string(text), nil
}
