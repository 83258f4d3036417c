package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentrt/agentrt/internal/atomicfile"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

// A Folder is the one place in which all roles work, in shared or scratch mode.
// Calls of SetUp and Check must not overlap.
type Folder struct {
	settings config.Workspace
	run      home.Run
	place    Place
}

// OpenFolder takes up the folder at path for a run, new or not.
func OpenFolder(settings config.Workspace, run home.Run, path string) (*Folder, error) {
	ports, err := openPorts(run, settings.Ports)
	if err == nil {
		err = ports.assign("")
	}
	if err != nil {
		return nil, err
	}
	return &Folder{settings: settings, run: run, place: Place{Root: path, Dir: path, Env: ports.env("")}}, nil
}

// Place is the same for every role.
func (f *Folder) Place(role string) Place {
	place := f.place
	place.Role, place.Env = role, slices.Clone(place.Env)
	return place
}

// SetUp runs workspace.setup, unless it has succeeded with the lock files as they are.
func (f *Folder) SetUp(ctx context.Context, terms Terms) error {
	if f.settings.Setup == "" {
		return nil
	}
	root, err := os.OpenRoot(f.place.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	stamp := func() string { return digest(root, findLockFiles(root), f.settings.Setup) }
	file, last := filepath.Join(f.run.Ledgers(), "setup.json"), ""
	if err := atomicfile.ReadJSON(file, &last); err != nil || last == stamp() {
		return err
	}
	if err := atomicfile.WriteJSON(file, ""); err != nil {
		return err
	}
	if err := f.shell(ctx, terms, "setup", f.settings.Setup); err != nil {
		return err
	}
	return atomicfile.WriteJSON(file, stamp())
}

// Check runs workspace.check. Its error is a [*Failure] if an agent can mend it.
func (f *Folder) Check(ctx context.Context, terms Terms) error {
	if err := f.SetUp(ctx, terms); err != nil || f.settings.Check == "" {
		return err
	}
	return f.shell(ctx, terms, "check", f.settings.Check)
}

func (f *Folder) shell(ctx context.Context, terms Terms, key, line string) error {
	// One that a killed host started may still have the ports.
	lock := f.run.TreeLock("")
	if err := proc.AwaitGone(ctx, lock); err != nil {
		return err
	}
	return terms.shell(ctx, f.place, lock, key, line)
}
