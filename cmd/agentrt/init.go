package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/internal/preset"
	"github.com/agentrt/agentrt/runtime"
)

// A draft is an org that is yet to be written, with the lines to say before and
// after the list of its files.
type draft struct {
	files     []preset.File
	why, next []string
}

// A template is an org that init can write.
type template struct {
	name, about string
	// checked says that it needs a command to check the work with, and scheduled that
	// it is for serve.
	checked, scheduled bool
}

const demo = "demo"

// templates have the default first.
var templates = []template{
	{name: "team", about: "a lead and two workers, in this folder"},
	{name: "solo", about: "one agent that remembers from run to run"},
	{name: "coding", about: "two developers and a reviewer in private checkouts, who end with one checked branch", checked: true},
	{name: "research", about: "a lead who fans a question out to sub-agents, and an editor"},
	{name: "nightly", about: "a job on a schedule, which is skipped when there is nothing to do", scheduled: true},
	{name: demo, about: "three agents on a scripted model, which needs no key and costs nothing"},
}

func initCommand() *cobra.Command {
	var name string
	var names, lines []string
	for _, t := range templates {
		names, lines = append(names, t.name), append(lines, fmt.Sprintf("  %-9s %s", t.name, t.about))
	}
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write an org file that works with what is installed",
		Long: "Write an org into DIR, the current folder, or the file that -f names. No file is ever overwritten.\n" +
			"All but the demo run on a coding CLI or an API key that this machine has.\n\n" + strings.Join(lines, "\n"),
		Args:              atMost(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			chosen := slices.Index(names, name)
			if chosen < 0 {
				return fmt.Errorf("agentrt init: there is no template %q\n  use one of: %s", name, strings.Join(names, ", "))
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
			d, err := templates[chosen].draft(cmd.Context(), view.File(file))
			if err != nil {
				return err
			}
			return d.write(file)
		},
	}
	fileFlag(cmd)
	cmd.Flags().StringVar(&name, "template", names[0], "the `NAME` of the org to write: "+strings.Join(names, ", "))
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

func draftDemo(file view.File) (draft, error) {
	files, err := preset.Demo()
	return draft{files: files, next: []string{"its model is a script, so it costs nothing; run it with: " + file.Command("run")}}, err
}

func (t template) draft(ctx context.Context, file view.File) (draft, error) {
	if t.name == demo {
		return draftDemo(file)
	}
	models, err := preset.Models()
	if err != nil {
		return draft{}, err
	}
	machine, err := diagnose(ctx, "", false)
	if err != nil {
		return draft{}, err
	}
	on := func(p runtime.ProviderCheck, reason string) (draft, error) {
		return t.draftOn(p, preset.Setting{Model: models[p.Runner], Sandboxed: machine.Sandbox.Kind != ""}, reason, file)
	}
	candidates := slices.DeleteFunc(machine.Providers, func(p runtime.ProviderCheck) bool { return !suitsTeam(p.Manifest, models) })
	for _, preference := range preferences {
		if i := slices.IndexFunc(candidates, preference.holds); i >= 0 {
			return on(candidates[i], preference.reason)
		}
	}
	// Whoever names another template wants that org, and can fetch its runner afterwards.
	if t != templates[0] {
		i := max(slices.IndexFunc(candidates, guardsAll), 0)
		return on(candidates[i], "no coding CLI or API key was found, and one must be named")
	}
	d, err := draftDemo(file)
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

func (t template) draftOn(p runtime.ProviderCheck, s preset.Setting, reason string, file view.File) (draft, error) {
	project, sign := preset.Recognise(os.DirFS(filepath.Dir(string(file))))
	s.Runner, s.GuardsWrites, s.Project = p.Runner, guards(p.Manifest, hostabi.OpWrite), project
	files, err := preset.Org(t.name, s)
	d := draft{files: files, why: []string{
		fmt.Sprintf("chose runner %s (%s), because %s", p.Runner, p.Manifest.Title, reason),
		"  billing: " + billingOf(p),
	}}
	if s.Model != "" {
		d.why = append(d.why, "  model: "+s.Model)
	}
	for _, note := range p.Notes {
		d.why = append(d.why, "  note: "+note)
	}
	for _, problem := range p.Problems {
		d.next = append(d.next, problem.Cause, "  "+problem.Hint)
	}
	switch {
	case t.checked && sign != "":
		d.why = append(d.why, fmt.Sprintf("chose the check %q, because there is a %s", project.Check, sign))
	case t.checked:
		d.next = append(d.next, "found no tests that it knows, so work is merged unchecked until you set check under [workspace]")
	}
	if t.scheduled {
		d.next = append(d.next, "its goal is a placeholder; edit it, then keep to its schedule with: "+file.Command("serve"))
	} else {
		d.next = append(d.next, "its goal is a placeholder; edit it, or give your own with: "+file.Command("run", "--task", `"…"`))
	}
	return d, err
}

// suitsTeam reports whether a runner can lead, keeps the default policy, and needs
// no setting that the template lacks.
func suitsTeam(r hostabi.Runner, models map[string]string) bool {
	lacking := func(s hostabi.Setting) bool { return s != hostabi.SettingModel || models[r.Name] == "" }
	return r.Has(hostabi.FeatureTools) && !slices.ContainsFunc(r.Requires, lacking) && guards(r, hostabi.OpShell)
}

func guards(r hostabi.Runner, kind hostabi.OperationKind) bool {
	return r.Kind == hostabi.KindAPI || slices.Contains(r.Guards, kind)
}

// guardsAll holds for a CLI that can keep any policy.
func guardsAll(p runtime.ProviderCheck) bool {
	return p.Manifest.Kind == hostabi.KindCLI && guards(p.Manifest, hostabi.OpRead) && guards(p.Manifest, hostabi.OpWrite)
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
