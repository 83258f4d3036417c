package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/configs"
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime"
)

// A draft is an org that is yet to be written, with the lines to say before and
// after the list of its files.
type draft struct {
	files     []configs.File
	why, next []string
}

var templates = map[string]func(context.Context, view.File) (draft, error){"demo": draftDemo, "team": draftTeam}

func initCommand() *cobra.Command {
	var template string
	names := slices.Sorted(maps.Keys(templates))
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write an org file that works with what is installed",
		Long: "Write an org into DIR, the current folder, or the file that -f names. No file is ever overwritten.\n\n" +
			"  team   a lead and two workers, on a coding CLI or an API key that this machine has\n" +
			"  demo   three agents on a scripted model, which needs no key and costs nothing",
		Args:              atMost(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			prepare, known := templates[template]
			if !known {
				return fmt.Errorf("agentrt init: there is no template %q\n  use one of: %s", template, strings.Join(names, ", "))
			}
			if len(args) > 0 && cmd.Flag("file").Changed {
				return usageError(cmd, "name either the file with -f, or its folder as the argument")
			}
			file := filepath.Join(append(args, string(orgFile(cmd)))...)
			if filepath.Ext(file) != ".toml" {
				return usageError(cmd, "-f names the org file to write, which must end in .toml")
			}
			if err := vacant(file); err != nil {
				return err
			}
			d, err := prepare(cmd.Context(), view.File(file))
			if err != nil {
				return err
			}
			return d.write(file)
		},
	}
	fileFlag(cmd)
	cmd.Flags().StringVar(&template, "template", "team", "the `NAME` of the org to write: "+strings.Join(names, " or "))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("template", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

// write puts the org in file, and whatever else it needs beside that.
func (d draft) write(file string) error {
	for i, f := range d.files {
		if f.Path == view.DefaultFile {
			d.files[i].Path = filepath.Base(file)
		}
	}
	written, err := createAll(filepath.Dir(file), d.files)
	if err != nil {
		return err
	}
	lines := slices.Concat(d.why, []string{"wrote " + strings.Join(written, ", ")}, d.next)
	return printText(strings.Join(safe.Lines(strings.Join(lines, "\n")), "\n") + "\n")
}

func draftDemo(_ context.Context, file view.File) (draft, error) {
	files, err := configs.Demo()
	return draft{files: files, next: []string{"its model is a script, so it costs nothing; run it with: " + file.Command("run")}}, err
}

func draftTeam(ctx context.Context, file view.File) (draft, error) {
	models, err := configs.Models()
	if err != nil {
		return draft{}, err
	}
	machine, err := diagnose(ctx, "")
	if err != nil {
		return draft{}, err
	}
	candidates := slices.DeleteFunc(machine.Providers, func(p runtime.ProviderCheck) bool { return !suitsTeam(p.Manifest, models) })
	for _, preference := range preferences {
		if i := slices.IndexFunc(candidates, preference.holds); i >= 0 {
			return draftTeamOn(candidates[i], models[candidates[i].Runner], preference.reason, file)
		}
	}
	d, err := draftDemo(ctx, file)
	d.why = []string{"found no coding CLI or API key to use, so this is the demo instead"}
	d.next = append(d.next, "", "for a real model, do one of these, then run agentrt init in another folder:")
	for _, p := range candidates {
		if p.Manifest.Kind == hostabi.KindAPI && p.KeyEnv != "" {
			d.next = append(d.next, fmt.Sprintf("  %s: put a key in %s", p.Manifest.Title, p.KeyEnv))
			continue
		}
		for _, problem := range p.Problems {
			d.next = append(d.next, fmt.Sprintf("  %s: %s", p.Manifest.Title, problem.Hint))
		}
	}
	return d, err
}

func draftTeamOn(p runtime.ProviderCheck, model, reason string, file view.File) (draft, error) {
	files, err := configs.Team(p.Runner, model)
	d := draft{files: files, why: []string{
		fmt.Sprintf("chose runner %s (%s), because %s", p.Runner, p.Manifest.Title, reason),
		"  billing: " + billingOf(p),
	}}
	if model != "" {
		d.why = append(d.why, "  model: "+model)
	}
	for _, note := range p.Notes {
		d.why = append(d.why, "  note: "+note)
	}
	for _, problem := range p.Problems {
		d.next = append(d.next, problem.Cause, "  "+problem.Hint)
	}
	d.next = append(d.next, "its goal is a placeholder; edit it, or give your own with: "+file.Command("run", "--task", `"…"`))
	return d, err
}

// suitsTeam reports whether a runner can lead, keeps the default policy, and needs
// no setting that the template lacks.
func suitsTeam(r hostabi.Runner, models map[string]string) bool {
	lacking := func(s hostabi.Setting) bool { return s != hostabi.SettingModel || models[r.Name] == "" }
	return r.Has(hostabi.FeatureTools) && !slices.ContainsFunc(r.Requires, lacking) &&
		(r.Kind == hostabi.KindAPI || slices.Contains(r.Guards, hostabi.OpShell))
}

// preferences put a CLI before a key, which may lie in the environment for some
// other purpose and is billed for every token.
var preferences = []struct {
	reason string
	holds  func(runtime.ProviderCheck) bool
}{
	{"it is installed and signed in", func(p runtime.ProviderCheck) bool { return installed(p) && p.Login == "signed_in" }},
	{"it is installed", func(p runtime.ProviderCheck) bool { return installed(p) && len(p.Problems) == 0 }},
	{"it is installed", installed},
	{"its key is set, and no coding CLI that suits is installed", func(p runtime.ProviderCheck) bool {
		return p.Billing == "key" && len(p.Problems) == 0
	}},
}

func installed(p runtime.ProviderCheck) bool {
	return len(p.Programs) > 0 && !slices.ContainsFunc(p.Programs, func(program runtime.ProgramCheck) bool { return !program.Works })
}
