package runtime

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/conformance"
	"github.com/agentrt/agentrt/runtime/internal/contract"
	"github.com/agentrt/agentrt/runtime/internal/plugin"
	"github.com/agentrt/agentrt/runtime/internal/recording"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// A PluginTest says what [Host.TestPlugin] is to try.
type PluginTest struct {
	// File is the module. Without one, Runner and Replay are about the built-in runners.
	File string
	// Runner narrows the test to one of the module's runners.
	Runner string
	// Profile is a TOML file with the settings to try a runner with.
	Profile string
	// Replay lists recordings, and folders of them.
	Replay []string
	// Live adds the cases in which a runner drives its real program against a scripted
	// model. They change this process's environment while they run.
	Live bool
	// Cases narrows those, and Record is a folder for their recordings.
	Cases  []string
	Record string
}

// A PluginCheck is how a plugin fared under one rule.
type PluginCheck struct {
	// Subject is the module, a runner or a recording.
	Subject string `json:"subject"`
	Rule    string `json:"rule"`
	// Outcome is "passed", "failed" or "skipped".
	Outcome string `json:"outcome"`
	Detail  string `json:"detail,omitempty"`
	// Evidence is lines that show a failure. Like Detail, they hold the plugin's own text.
	Evidence []string `json:"evidence,omitempty"`
}

// Failed reports whether the plugin broke the rule.
func (c PluginCheck) Failed() bool { return c.Outcome == string(conformance.Failed) }

// TestPlugin holds a module to the rules of the ABI, and passes each result to report
// as it comes. A broken rule is not an error.
func (h *Host) TestPlugin(ctx context.Context, test PluginTest, report func(PluginCheck)) error {
	source, err := moduleUnderTest(test.File)
	if err != nil {
		return err
	}
	t := pluginTrial{PluginTest: test, module: h.wasm.Module(source), each: report}
	if test.Profile != "" {
		if t.profile, err = contract.ReadProfile(test.Profile); err != nil {
			return err
		}
	}
	recordings, err := recordingFiles(test.Replay)
	if err != nil {
		return err
	}
	if err := t.module.Try(ctx); err != nil {
		return err
	}
	runners, loaded, err := conformance.Load(ctx, t.module)
	if err != nil {
		return err
	}
	if runners == nil {
		t.report(source.Name, loaded)
		return nil
	}
	chosen, err := t.choose(runners)
	if err != nil {
		return err
	}

	t.report(source.Name, loaded)
	for _, runner := range chosen {
		if err := t.try(ctx, runner); err != nil {
			return err
		}
	}
	for _, file := range recordings {
		if err := t.replay(ctx, runners, file); err != nil {
			return err
		}
	}
	return nil
}

func moduleUnderTest(file string) (wasm.Source, error) {
	if file == "" {
		return builtinModule, nil
	}
	binary, err := plugin.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return wasm.Source{}, fmt.Errorf("the module cannot be read: %s: %w\n  make one with: agentrt plugin build DIR -o FILE", file, fs.ErrNotExist)
	} else if err != nil {
		return wasm.Source{}, err
	}
	return wasm.Source{Name: filepath.Base(file), Digest: wasm.Digest(binary), Bytes: func() ([]byte, error) { return binary, nil }}, nil
}

func recordingFiles(paths []string) (files []string, err error) {
	for _, root := range paths {
		before := len(files)
		if info, err := os.Stat(root); err != nil {
			return nil, fmt.Errorf("the recording cannot be read: %w\n  make one with: agentrt run --trace DIR", err)
		} else if !info.IsDir() {
			files = append(files, root)
			continue
		}
		err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.HasSuffix(name, recording.Extension) {
				files = append(files, filepath.Join(root, name))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("the recordings in %s cannot be listed: %w", root, err)
		}
		if len(files) == before {
			return nil, fmt.Errorf("%s holds no %s file\n  make some with: agentrt run --trace %[1]s", root, recording.Extension)
		}
	}
	return files, nil
}

// A pluginTrial is a [PluginTest] under way.
type pluginTrial struct {
	PluginTest
	module  *wasm.Module
	profile contract.Profile
	each    func(PluginCheck)
}

func (t *pluginTrial) report(subject string, r conformance.Result) {
	t.each(PluginCheck{Subject: subject, Rule: r.Rule, Outcome: string(r.Outcome), Detail: r.Detail, Evidence: r.Evidence})
}

// choose returns the runners to try, once it is clear that they can be.
func (t *pluginTrial) choose(runners []hostabi.Runner) (chosen []hostabi.Runner, err error) {
	var names, cases []string
	for _, r := range runners {
		if names = append(names, r.Name); r.Name == t.Runner || t.Runner == "" && t.File != "" {
			chosen = append(chosen, r)
		}
	}
	switch {
	case t.Runner != "" && chosen == nil:
		return nil, fmt.Errorf("the module has no runner %q\n  it has %s", t.Runner, tomlfile.List(names))
	case len(chosen) != 1 && (t.Live || t.Profile != ""):
		return nil, fmt.Errorf("a profile or a live test is for one runner\n  choose with --runner from %s", tomlfile.List(names))
	case !t.Live:
		return chosen, nil
	}
	for _, c := range contract.Cases() {
		cases = append(cases, c.Name)
	}
	for _, name := range t.Cases {
		if !slices.Contains(cases, name) {
			return nil, fmt.Errorf("there is no case %q\n  there are %s", name, strings.Join(cases, ", "))
		}
	}
	if err := t.profile.Suits(chosen[0]); err != nil {
		return nil, fmt.Errorf("runner %s cannot be tried live: %w", chosen[0].Name, err)
	}
	return chosen, nil
}

func (t *pluginTrial) try(ctx context.Context, runner hostabi.Runner) error {
	results, err := conformance.Check(ctx, t.module, runner, hostabi.Open{Model: t.profile.Model, Options: t.profile.Options})
	if err != nil {
		return err
	}
	for _, r := range results {
		t.report(runner.Name, r)
	}
	if !t.Live {
		return nil
	}
	subject := contract.Subject{Profile: t.profile, Module: t.module, Path: os.Getenv("PATH")}
	subject.Runner = runner.Name
	takesTurns := true
	for i, c := range contract.Cases() {
		if len(t.Cases) > 0 && !slices.Contains(t.Cases, c.Name) {
			continue
		}
		// Without the first case, each of the others would wait minutes for the same failure.
		result := conformance.Result{Outcome: conformance.Skipped, Detail: "the rule live/turn comes first"}
		if takesTurns {
			if result, err = t.runCase(ctx, c, subject); err != nil {
				return err
			}
			takesTurns = i > 0 || result.Outcome != conformance.Failed
		}
		result.Rule = "live/" + c.Name
		t.report(runner.Name, result)
	}
	return nil
}

func (t *pluginTrial) runCase(ctx context.Context, c contract.Case, subject contract.Subject) (conformance.Result, error) {
	// The path is short, since CLIs make sockets below it.
	dir, err := os.MkdirTemp("", "case")
	if err != nil {
		return conformance.Result{}, err
	}
	recorded, err := c.Run(ctx, subject, dir)
	unsaid, skipped := errors.AsType[contract.Unsaid](err)
	if err != nil && !skipped && ctx.Err() == nil {
		lines := slices.DeleteFunc(strings.Split(err.Error(), "\n"), func(line string) bool { return line == "" })
		return conformance.Result{Outcome: conformance.Failed, Detail: lines[0], Evidence: append(lines[1:], "its files are kept in "+dir)}, nil
	}
	_ = os.RemoveAll(dir) // what a program made read-only is left to the system
	switch {
	case ctx.Err() != nil:
		return conformance.Result{}, context.Cause(ctx)
	case skipped:
		return conformance.Result{Outcome: conformance.Skipped, Detail: unsaid.Error()}, nil
	case t.Record != "" && len(recorded) > 0:
		if err = os.MkdirAll(t.Record, 0o755); err == nil {
			err = os.WriteFile(filepath.Join(t.Record, c.Name+recording.Extension), recorded.Encode(), 0o644)
		}
	}
	return conformance.Result{Outcome: conformance.Passed}, err
}

func (t *pluginTrial) replay(ctx context.Context, runners []hostabi.Runner, file string) error {
	recorded, err := recording.Read(file)
	if err != nil {
		return fmt.Errorf("%w\n  a recording comes from agentrt run --trace, or from plugin test --live --record", err)
	}
	for _, name := range recorded.Runners() {
		if !slices.ContainsFunc(runners, func(r hostabi.Runner) bool { return r.Name == name }) || t.Runner != "" && name != t.Runner {
			// One run's traces may be of several modules.
			if slices.Contains(t.Replay, file) {
				return fmt.Errorf("%s is a recording of runner %q, which is not under test\n  name its module: agentrt plugin test FILE --replay %[1]s", file, name)
			}
			t.report(file, conformance.Result{Rule: "replay", Outcome: conformance.Skipped, Detail: fmt.Sprintf("it is of runner %q, which is not under test", name)})
			return nil
		}
	}
	result, err := conformance.Replay(ctx, t.module, runners, recorded)
	if err == nil {
		t.report(file, result)
	}
	return err
}
