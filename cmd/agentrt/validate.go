package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

func validateCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "validate [FILE...]",
		Short: "Check org files, and show who would run on what, within which budget",
		Long: "Check org files and their scripts, and report their mistakes at once.\n" +
			"List each program that the org would run, and where it would send each key.\n" +
			"A key or program that this machine lacks is only a warning.",
		ValidArgsFunction: completeFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			return validate(cmd.Context(), orgFiles(cmd, args), asJSON)
		},
	}
	fileFlag(cmd)
	jsonFlag(cmd, &asJSON, "one JSON object for each file")
	return cmd
}

// A verdict is what validate finds in one file.
type verdict struct {
	File        view.File         `json:"file"`
	Valid       bool              `json:"valid"`
	Org         string            `json:"org,omitempty"`
	Errors      []runtime.Problem `json:"errors"`
	Warnings    []runtime.Problem `json:"warnings"`
	Roles       []runtime.Role    `json:"roles"`
	Programs    []runtime.Program `json:"programs,omitzero"`
	Keys        []runtime.KeyUse  `json:"keys,omitzero"`
	Plugins     []runtime.Plugin  `json:"plugins,omitzero"`
	Budget      *api.Budget       `json:"budget,omitempty"`
	DailyBudget *api.Budget       `json:"daily_budget,omitempty"`
}

func validate(ctx context.Context, files []view.File, asJSON bool) error {
	host, err := runtime.Open(runtime.Options{})
	if err != nil {
		return err
	}
	defer host.Close()
	var outcome error
	for _, file := range files {
		v := verdict{File: file, Errors: []runtime.Problem{}, Warnings: []runtime.Problem{}, Roles: []runtime.Role{}}
		org, err := host.Load(ctx, string(file))
		switch problems, mistaken := errors.AsType[runtime.Problems](err); {
		case mistaken:
			v.Errors, outcome = problems, exitRefused
		case err != nil:
			return err
		default:
			v.Valid, v.Org, v.Roles = true, org.Name(), org.Roles()
			v.Programs, v.Keys, v.Plugins = org.Programs(), org.KeyUses(), org.Plugins()
			run, daily := org.Budgets()
			v.Budget, v.DailyBudget = &run, &daily
			v.Warnings = append(append(v.Warnings, org.Warnings()...), org.Missing()...)
		}
		if err := v.print(org, asJSON); err != nil {
			return err
		}
	}
	return outcome
}

func (v verdict) print(org *runtime.Org, asJSON bool) error {
	switch {
	case asJSON:
		return printJSON(v)
	case !v.Valid:
		fmt.Fprint(os.Stderr, view.Error(runtime.Problems(v.Errors)))
		return nil
	}
	fmt.Fprint(os.Stderr, view.Warnings(tty.StyleOf(os.Stderr), v.Warnings))
	return printText(view.Valid(tty.StyleOf(os.Stdout), v.File, org))
}
