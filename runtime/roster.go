package runtime

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/plugin"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// A roster is the runners that an org can use.
type roster struct {
	runners []hostabi.Runner
	modules map[string]*wasm.Module
	builtin []string
	// owners has the plugin of each runner that is not built in.
	owners  map[string]string
	plugins []Plugin
}

func (h *Host) builtinRoster(ctx context.Context) (*roster, error) {
	runners, modules, err := h.runners(ctx)
	return &roster{runners: runners, modules: modules, builtin: slices.Collect(maps.Keys(modules)), owners: map[string]string{}}, err
}

// roster returns the built-in runners with those of an org's plugins, each of which must
// be pinned and approved. It fetches nothing, and runs no module that is not approved.
func (h *Host) roster(ctx context.Context, source config.Source, file string) (*roster, error) {
	r, err := h.builtinRoster(ctx)
	if err != nil {
		return nil, err
	}
	// The accepted copy goes on with its own module, whatever has become of that file.
	copied := len(source) > 0
	entries, err := config.ReadPlugins(source, file)
	if len(entries) == 0 {
		return r, nil // the loader finds the same mistakes, and the others
	}
	if err != nil {
		return nil, published(err)
	}
	s, err := h.Plugins(file).open(source)
	if err != nil {
		return nil, err
	}
	var problems Problems
	for _, entry := range entries {
		problem := s.check(entry, !copied)
		if problem == nil {
			if problem, err = r.load(ctx, h.wasm, entry, s.lock[entry.Name], s.folder.Plugin(entry.Name)); err != nil {
				return nil, err
			}
		}
		if problem != nil {
			problems = append(problems, *problem)
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return r, nil
}

// load adds the runners of an approved module.
func (r *roster) load(ctx context.Context, host *wasm.Host, entry *config.Plugin, pin config.Pin, kept home.Plugin) (*Problem, error) {
	module := host.Module(wasm.Source{Name: entry.Name, Digest: pin.Digest, Bytes: func() ([]byte, error) { return os.ReadFile(kept.Module(pin.Digest)) }})
	manifest, err := module.Manifest(ctx)
	if err != nil {
		return nil, err
	}
	if cause, hint := r.clash(entry, manifest); cause != "" {
		return pluginProblem(entry, hint, "%s", cause), nil
	}
	// The manifest is the module's own word, and a later release may find more in it.
	grants := plugin.Grants(manifest, r.builtin)
	if wider := slices.Concat(plugin.Beyond(grants, pin.Grants), plugin.Beyond(grants, kept.Approved(pin.Digest))); len(wider) > 0 {
		return pluginProblem(entry, review(entry), "asks for more than is pinned and approved: %s", wider[0]), nil
	}
	for _, runner := range manifest.Runners {
		r.runners = append(slices.DeleteFunc(r.runners, func(old hostabi.Runner) bool { return old.Name == runner.Name }), runner)
		r.modules[runner.Name], r.owners[runner.Name] = module, entry.Name
	}
	r.plugins = append(r.plugins, Plugin{Name: entry.Name, Source: entry.Source, Digest: pin.Digest, Grants: publishGrants(grants)})
	return nil, nil
}

// clash says why a plugin cannot have the names of its runners, if it cannot.
func (r *roster) clash(entry *config.Plugin, manifest hostabi.Manifest) (cause, hint string) {
	var taken []string
	for _, runner := range manifest.Runners {
		if owner := r.owners[runner.Name]; owner != "" {
			return fmt.Sprintf("has a runner named %s, as plugin %s does", runner.Name, owner), "keep one of them, and drop the other with: agentrt plugin remove " + owner
		}
		if !slices.Contains(r.builtin, runner.Name) {
			continue
		}
		if taken = append(taken, runner.Name); !slices.Contains(entry.Replaces, runner.Name) {
			return fmt.Sprintf("has a runner named %s, which is the name of a built-in runner", runner.Name),
				"to run this one in its place, add the plugin with --replace " + runner.Name
		}
	}
	for _, name := range entry.Replaces {
		if !slices.Contains(taken, name) {
			return fmt.Sprintf("does not replace a built-in runner named %q", name), "take that name out of its replaces, or out of --replace"
		}
	}
	return "", ""
}

// note makes a new module count as an edit of the org file, which a reload then shows.
func (r *roster) note(file *config.Org) {
	for _, p := range r.plugins {
		file.Written["plugins."+p.Name+".digest"] = p.Digest
	}
}

func pluginProblem(entry *config.Plugin, hint, format string, args ...any) *Problem {
	return &Problem{File: entry.Place.File, Line: entry.Place.Line, Cause: "plugin " + entry.Name + " " + fmt.Sprintf(format, args...), Hint: hint}
}

func review(entry *config.Plugin) string {
	return "see what it asks for, and approve it, with: agentrt plugin update " + entry.Name
}
