package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
)

// An Exam adds to an [Access] what only its programs can tell.
type Exam struct {
	Access
	Programs []Program
	// Login is empty unless the provider is billed to one, and its program works.
	Login Login
	// Notes stop nothing.
	Notes []string

	dir      string
	env      []string
	box      *sandbox.Box
	patience time.Duration
}

// A Program is one that a runner drives, as it is on this machine.
type Program struct {
	Name string
	// Path is empty if it was not found, and Version if it told none.
	Path, Version string
	Tested        string
	// Works is false if it is missing, or failed when asked for its version.
	Works bool
}

// Glance is an [Exam] that runs no program.
func Glance(p *config.Provider) Exam {
	e := Exam{Access: Resolve(p)}
	if len(p.Runner.Grants.Programs) > 0 {
		e.note("its program is not asked for its version or login until the sandbox is ready")
	}
	return e
}

// Examine asks a provider's programs for their versions and their login, with
// only the arguments that the manifest gives for that. Each runs in dir and in
// box, which may be nil, with env added, and is killed once patience runs out or ctx ends.
func Examine(ctx context.Context, p *config.Provider, dir string, env []string, box *sandbox.Box, patience time.Duration) Exam {
	e := Exam{Access: Resolve(p), dir: dir, env: env, box: box, patience: patience}
	if p.Remote && len(p.Runner.Grants.Programs) > 0 {
		e.note("only workers run its program, so that is not looked for here")
		return e
	}
	for i, program := range p.Runner.Grants.Programs {
		command := []string{program.Name}
		if i == 0 {
			command = e.Program()
		}
		e.Programs = append(e.Programs, e.examineProgram(ctx, program, command))
	}
	if e.Billing == BilledToLogin && (len(e.Programs) == 0 || e.Programs[0].Works) {
		e.examineLogin(ctx)
	}
	e.noteUnusedKey()
	return e
}

func (e *Exam) note(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

func (e *Exam) examineProgram(ctx context.Context, wanted hostabi.Program, command []string) Program {
	program := Program{Name: command[0], Tested: wanted.Tested}
	if wanted.Name != "" && wanted.Tested == "" {
		e.note("runner %s was never run against the real program", e.Runner.Name)
	}
	path, err := exec.LookPath(program.Name)
	if err != nil {
		return program // Resolve has reported it
	}
	program.Path, program.Works = path, true
	if len(wanted.VersionArgs) == 0 {
		return program
	}

	asked := strings.Join(slices.Concat(command[:1], wanted.VersionArgs), " ")
	said, err := e.probe(ctx, command, wanted.VersionArgs)
	if err == nil && said.Code != 0 {
		err = errors.New(strings.TrimSuffix(said.Status+": "+excerpt(cmp.Or(said.stderr, said.stdout)), ": "))
		e.Notes = append(e.Notes, e.box.Refusals(said.stderr)...)
	}
	switch {
	case errors.Is(err, errNoAnswer):
		e.note("%q %v", asked, err)
	case err != nil:
		program.Works = false
		e.problem(e.repair(wanted, command), "%q failed: %v", asked, err)
	default:
		program.Version = said.version()
		if program.Version != "" && wanted.Tested != "" && program.Version != wanted.Tested {
			e.note("this version is not the one tested; if it misbehaves, try %s", wanted.Tested)
		}
	}
	return program
}

func (e *Exam) repair(wanted hostabi.Program, command []string) string {
	switch {
	case slices.Equal(command, e.Command):
		return "correct the command of provider " + e.Name + ", or install that program again"
	case wanted.Install != "":
		return "install it again with: " + wanted.Install
	}
	return "install it again"
}

var versionNumber = regexp.MustCompile(`\d{1,9}(\.\d{1,9}){1,4}(-\w{1,20}(\.\w{1,20}){0,4})?`)

// version picks a program's version from among its banners and warnings.
func (a answer) version() string {
	output := a.stdout
	if !versionNumber.MatchString(output) {
		output += "\n" + a.stderr
	}
	return cmp.Or(versionNumber.FindString(output), excerpt(output))
}

func (e *Exam) noteUnusedKey() {
	key := e.Runner.Key
	if key == nil || os.Getenv(key.Env) == "" {
		return
	}
	switch e.Billing {
	case BilledToLogin:
		e.note("%s is set and will not be used, because the login is; to bill that key, name it in api_key_env", key.Env)
	case NoKey:
		e.note("%s is set and will not be sent to this server, unless api_key_env names it", key.Env)
	}
}
