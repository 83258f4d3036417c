package provider

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

func neutralFolder() string {
	if home, err := os.UserHomeDir(); err == nil {
		if _, err := os.Stat(home); err == nil {
			return home
		}
	}
	return string(filepath.Separator)
}

// KeyCommandConfined reports whether a provider's key command runs in the sandbox.
func KeyCommandConfined(file *config.Org, p *config.Provider) bool {
	open, beside := openFolders(file), filepath.Dir(file.File)
	if program, err := exec.LookPath(p.KeyCommand[0]); err == nil && open.reach(program) {
		return true
	}
	// An argument may be a line for a shell.
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;|&<>()=", r) }
	words := slices.Concat(p.KeyCommand[1:], strings.FieldsFunc(strings.Join(p.KeyCommand[1:], " "), separates))
	return slices.ContainsFunc(words, func(word string) bool {
		if filepath.IsAbs(word) {
			return open.reach(word)
		}
		// Where the org file lies among the agents' files, any word could be one of them.
		path := filepath.Join(beside, word)
		info, err := os.Stat(path)
		return open.reach(path) && (!open.reach(beside) || err == nil && !info.IsDir())
	})
}

// folders are without links.
type folders []string

// openFolders are those that the file lets agents write to, if a sandbox keeps them
// from the rest.
func openFolders(file *config.Org) folders {
	if !file.Sandbox.On() {
		return nil
	}
	open := slices.Clone(file.Sandbox.Write)
	for _, role := range file.Roles {
		open = append(open, role.Sandbox.Write...)
	}
	if file.Workspace.Mode == config.Shared {
		open = append(open, file.Workspace.Path)
	}
	for i, dir := range open {
		open[i] = realpath.Of(dir)
	}
	return open
}

// reach reports whether a path leads into or through one of the folders.
func (f folders) reach(path string) bool {
	path, direct := realpath.Resolve(path, f...)
	return len(f) > 0 && !direct || slices.ContainsFunc(f, func(dir string) bool { return realpath.Within(path, dir) })
}
