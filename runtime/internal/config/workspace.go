package config

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// Workspace is where the roles work.
type Workspace struct {
	Path string
	Mode WorkspaceMode
	// Check and Setup are shell commands, or empty.
	Check, Setup string
	// Copy has globs within Path, and Ports the names of variables.
	Copy, Ports []string
	// Outputs has globs within Path, each of which must name a file or folder in the end.
	Outputs []string
	// Branch may hold [RunMark]. It is empty unless the mode is [Worktree].
	Branch string
}

// WorkspaceMode says whether roles work in the workspace's folder itself.
type WorkspaceMode string

// The workspace modes.
const (
	Shared   WorkspaceMode = "shared"
	Scratch  WorkspaceMode = "scratch"
	Empty    WorkspaceMode = "empty"
	Worktree WorkspaceMode = "worktree"
)

const (
	// RunMark stands for a run's id in the name of a branch.
	RunMark = "{run}"
	// DefaultBranch gives each run a branch of its own.
	DefaultBranch = "agentrt/" + RunMark
)

// Checked reports whether work has to pass something before it counts as done.
func (w Workspace) Checked() bool { return w.Check != "" || w.Mode == Worktree }

func readWorkspace(t *tomlfile.Value, fileFolder string) Workspace {
	w := Workspace{Path: fileFolder}
	if path := t.Get("path"); path.IsSet() {
		w.Path = existingPath(path, aFolder)
	}
	mode := t.Get("mode")
	w.Mode = oneOf(mode, Shared, Shared, Scratch, Empty, Worktree)
	w.Check, w.Setup = readShellLine(t.Get("check")), readShellLine(t.Get("setup"))
	copied, branch := t.Get("copy"), t.Get("branch")
	w.Copy = append(w.Copy, readGlobs(copied)...)
	w.Ports = readPorts(t.Get("ports"))
	w.Outputs = append(w.Outputs, readGlobs(t.Get("outputs"))...)
	name := readBranch(branch)

	const hint = `set mode = "worktree", or remove it`
	switch {
	case w.Mode == Worktree:
		w.Branch = name
	case mode.IsSet() && !mode.OK():
	default:
		if len(w.Copy) > 0 {
			why := "where the roles have those files already"
			if w.Mode == Empty {
				why = "which copies nothing"
			}
			copied.Report(fmt.Sprintf("%s has no effect in %s mode, %s", copied.Name(), w.Mode, why), hint)
		}
		if name != DefaultBranch {
			branch.Report(fmt.Sprintf("%s has no effect in %s mode, which makes no branch", branch.Name(), w.Mode), hint)
		}
	}
	return w
}

// warnOfUnseenPath spares the path in which prechecks run.
func (l *loader) warnOfUnseenPath(path *tomlfile.Value) {
	if w := l.org.Workspace; w.Mode == Empty && w.Path != filepath.Dir(l.org.File) && len(l.org.Prechecks) == 0 {
		l.warn(path.Place(), path.Name()+" gives the roles nothing in empty mode, which copies nothing", `set mode = "scratch" to start from a copy of it, or remove it`)
	}
}

func readShellLine(v *tomlfile.Value) string {
	line := strings.TrimSpace(v.Exact(""))
	switch {
	case v.OK() && line == "":
		v.Fail(v.Name()+" is empty", "write a shell command, or remove the key")
	case strings.ContainsRune(line, 0):
		v.Fail(v.Name()+" holds a NUL character", "remove it")
	}
	return line
}

func readPorts(list *tomlfile.Value) (names []string) {
	const example = `write the name of a variable, as in ports = ["PORT"]; its number is chosen for each tree`
	for _, v := range list.Items() {
		name, _ := v.Any().(string)
		switch name = strings.TrimSpace(name); {
		case !variableName.MatchString(name):
			v.Fail("each item of "+v.Name()+" must name an environment variable", example)
		case slices.Contains(names, name):
			v.Fail(fmt.Sprintf("%s has %s twice", v.Name(), name), "remove one")
		default:
			names = append(names, name)
		}
	}
	return names
}

// badBranch has the rules of git check-ref-format, and refuses braces too, which
// are more likely a misspelt mark than a name.
var badBranch = regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\{}]|\.\.|//|(^|/)\.|\.lock(/|$)|^[-/]|[./]$|^(@|HEAD)$|^refs/`)

func readBranch(v *tomlfile.Value) string {
	name := v.Word(DefaultBranch)
	switch {
	case !v.OK():
		return DefaultBranch
	case badBranch.MatchString(strings.ReplaceAll(name, RunMark, "run")):
		v.Fail(fmt.Sprintf("%s: %q cannot name a git branch", v.Name(), name),
			`use letters, digits, - and /, and {run} for the run's id, as in "team/{run}"`)
	case strings.EqualFold(name, "agentrt"):
		v.Fail(v.Name()+` cannot be "agentrt", since unmerged work is kept on branches under agentrt/`, `use another name, such as "agentrt/work"`)
	}
	return name
}
