// Package sandbox decides what an org's process trees may read and write, and
// explains their failures. Package proc enforces it.
package sandbox

import (
	"os"
	"slices"
	"sync"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

// Mode is the key policy.sandbox.
type Mode string

// The modes.
const (
	Auto    Mode = "auto"
	Require Mode = "require"
	Off     Mode = "off"
)

// Settings are the sandbox keys of a role or an MCP server.
type Settings struct {
	Mode Mode
	// Read and Write are absolute paths.
	Read, Write []string
}

// On reports whether trees are confined on this machine. Where one is required
// and there is none, that keeps them from starting.
func (s Settings) On() bool {
	return s.Mode == Require || s.Mode == Auto && proc.SystemWall().Kind != ""
}

// CheckSystem returns nil unless a sandbox is wanted and this machine has none.
func (s Settings) CheckSystem() *Flaw {
	switch missing := proc.SystemWall().Missing; {
	case missing != "" && s.Mode == Require:
		return &Flaw{
			Cause: `sandbox = "require", and there is no sandbox here: ` + missing,
			Hint:  `run it on Linux 5.19 or newer, or on macOS; or accept sandbox = "auto"`, Fatal: true,
		}
	case missing != "" && s.Mode == Auto:
		return &Flaw{
			Cause: "there is no sandbox here: " + missing + `. A command can do whatever you can, so shell defaults to "ask"`,
			Hint:  `use a container or a virtual machine for work that you do not trust; sandbox = "off" under [policy] ends this warning`,
		}
	}
	return nil
}

// Needs are what one user of a sandbox needs beyond the system and its toolchains.
type Needs struct {
	// Name is that of its temporary folder, and Table that of its keys in the org file.
	Name, Table string
	Settings
	// Dir is where it works: readable, and writable unless ReadOnly.
	Dir      string
	ReadOnly bool
	// Private is writable and Handouts readable, and both are made. Beside is readable
	// unless it holds the home folder. Each may be empty.
	Private, Handouts, Beside string
	// Commands are programs with their leading arguments, as the operator or a
	// manifest gives them. Each can be run, with any file that it names in full.
	Commands [][]string
	// Reads and Writes are as in [hostabi.Grants].
	Reads, Writes []string
	// Env gives the variables in those, and the PATH. It must not come from an
	// agent or a plugin.
	Env []string
}

// ForRunner adds what a runner's manifest declares. command, unless it is empty,
// replaces the first program.
func (n Needs) ForRunner(r hostabi.Runner, command []string, onLogin bool) Needs {
	n.Commands, n.Reads, n.Writes = [][]string{command}, r.Grants.Reads, r.Grants.Writes
	for _, program := range r.Grants.Programs {
		n.Commands = append(n.Commands, []string{program.Name})
	}
	if onLogin && r.Login != nil {
		n.Reads, n.Writes = slices.Concat(n.Reads, r.Login.Reads), slices.Concat(n.Writes, r.Login.Writes)
	}
	return n
}

// A Box starts trees in one sandbox. A nil Box starts them in none. It is safe
// for concurrent use.
type Box struct {
	site  *Site
	needs Needs
	// survey is put off until the first tree starts, which many sessions never see.
	survey func() *proc.Sandbox
}

// Box returns nil unless the settings are [Settings.On]. It does no I/O.
func (s *Site) Box(n Needs) *Box {
	if !n.On() {
		return nil
	}
	return &Box{site: s, needs: n, survey: sync.OnceValue(func() *proc.Sandbox { return s.survey(n) })}
}

// With returns a box that grants more.
func (b *Box) With(read, write []string) *Box {
	if b == nil {
		return nil
	}
	wider := *b
	wider.survey = func() *proc.Sandbox { return b.survey().With(read, write) }
	return &wider
}

// Start is [proc.Start] after [Box.Confine].
func (b *Box) Start(spec proc.Spec) (*proc.Process, error) {
	if err := b.Confine(&spec); err != nil {
		return nil, err
	}
	return proc.Start(spec)
}

// Confine puts a spec in the sandbox, with a private temporary folder.
func (b *Box) Confine(spec *proc.Spec) error {
	if b == nil {
		return nil
	}
	temp, err := b.site.makeTemp(b.needs.Name)
	for _, dir := range []string{b.needs.Private, b.needs.Handouts} {
		if err == nil && dir != "" {
			err = os.MkdirAll(dir, 0o700)
		}
	}
	if err != nil {
		return err
	}
	copies, named, err := b.site.copySettings(b.survey())
	if err != nil {
		return err
	}
	spec.Sandbox = b.survey().With(named, nil)
	given := newEnvironment(spec.Env)
	spec.Env = slices.Concat(copies, spec.Env, []string{"TMPDIR=" + temp})
	for _, name := range []string{"TMP", "TEMP", "GOTMPDIR", "XDG_RUNTIME_DIR"} {
		if given[name] != "" {
			spec.Env = append(spec.Env, name+"="+temp)
		}
	}
	return nil
}

// survey finds on this machine all that a box is to reach.
func (s *Site) survey(n Needs) *proc.Sandbox {
	env := newEnvironment(n.Env)
	box := &proc.Sandbox{
		Read:     slices.Concat(systemReads, n.Read, []string{s.copies(), s.Authorities, n.Handouts}),
		Write:    slices.Concat(systemWrites, n.Write, []string{s.temp(n.Name), n.Private}),
		Hide:     s.hidden(env),
		Distrust: []string{s.Workspace},
	}
	work := []string{n.Dir}
	if n.Dir == s.Workspace {
		checkout, gitDirs := repository(n.Dir, env)
		work, box.Read = append(work, gitDirs...), append(box.Read, checkout)
	}
	if n.ReadOnly {
		box.Read = append(box.Read, work...)
	} else {
		box.Write = append(box.Write, work...)
	}

	// What is found, and not asked for by name, must never lay open what is hidden.
	risky := func(path string) bool {
		path = realpath.Of(path)
		return env.coversHome(path) || slices.Contains(box.Hide, path) || s.inState(path)
	}
	reads, writes := env.toolchains()
	box.Write = append(box.Write, slices.DeleteFunc(append(writes, env.prepare(n.Writes)...), risky)...)
	finder := finder{env: env}
	for _, dir := range slices.Concat(box.Write, box.Distrust) {
		finder.distrusted = append(finder.distrusted, realpath.Of(dir))
	}
	reads = slices.Concat(reads, env.expand(n.Reads), finder.onPath(), finder.commands(n.Commands), []string{n.Beside})
	box.Read = append(box.Read, slices.DeleteFunc(reads, risky)...)
	return box
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
