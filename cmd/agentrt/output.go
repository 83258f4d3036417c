package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
)

// jsonFlag gives a command --json.
func jsonFlag(cmd *cobra.Command, asJSON *bool, what string) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print "+what)
}

// printText writes a result. Its text must be safe for a terminal.
func printText(text string) error {
	if _, err := os.Stdout.WriteString(text); err != nil {
		return fmt.Errorf("the output cannot be written: %w", err)
	}
	return nil
}

// printJSON writes a result as one line.
func printJSON(value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return printText(string(safe.JSON(line)) + "\n")
}
