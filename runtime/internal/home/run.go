package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Run is the folder of one run.
type Run string

// Remove deletes the folder.
func (r Run) Remove() error { return RemoveAll(string(r)) }

// RemoveAllBut is like [Run.Remove], but leaves the private folders of some roles.
func (r Run) RemoveAllBut(roles ...string) error {
	if len(roles) == 0 {
		return r.Remove()
	}
	privates := filepath.Dir(r.Private(roles[0]))
	var errs []error
	for _, dir := range []string{string(r), privates} {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if path != privates && !slices.ContainsFunc(roles, func(role string) bool { return r.Private(role) == path }) {
				errs = append(errs, RemoveAll(path))
			}
		}
		if !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// Beside is the folder of another run of the same org.
func (r Run) Beside(id string) Run { return Run(filepath.Join(filepath.Dir(string(r)), id)) }

// Scratch is the run's copy of the workspace, in scratch mode.
func (r Run) Scratch() string { return filepath.Join(string(r), "workspace") }

// Private is the folder of a role's runner.
func (r Run) Private(role string) string {
	return filepath.Join(string(r), "roles", roleFile(role))
}

// Handouts is the folder of files that the host has for a role to read.
func (r Run) Handouts(role string) string {
	return filepath.Join(string(r), "handouts", roleFile(role))
}

// Lock is the file that a role's process trees hold.
func (r Run) Lock(role string) string { return filepath.Join(string(r), "locks", roleFile(role)) }

// Trees is the folder of the run's checkouts, in worktree mode.
func (r Run) Trees() string { return filepath.Join(string(r), "trees") }

// Tree is a role's checkout. That of no role is where merged work is checked.
func (r Run) Tree(role string) string { return filepath.Join(r.Trees(), treeFile(role)) }

// Ledgers is the folder of what the host notes about the run's workspace. No agent
// is meant to write there.
func (r Run) Ledgers() string { return filepath.Join(string(r), "ledgers") }

// TreeLock is the file that the host's own processes in a tree hold.
func (r Run) TreeLock(role string) string {
	return filepath.Join(string(r), "locks", "trees", treeFile(role))
}

func treeFile(role string) string {
	if role == "" {
		return "merge"
	}
	return roleFile(role)
}

// The suffix keeps an id such as "con" or "aux" from naming a device on Windows.
func roleFile(role string) string { return strings.ToLower(role) + "_" }
