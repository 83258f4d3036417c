package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/awake"
	"github.com/agentrt/agentrt/runtime/internal/lines"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/secret"
)

// outputKept is how much of the end of a command's output is reported.
const outputKept = 8 << 10

// Terms say how the processes of one call run. Every field may be zero.
type Terms struct {
	// Limit bounds a check or a setup.
	Limit time.Duration
	// Confine completes the spec of each process that runs among agents' files.
	Confine func(*proc.Spec, Place) error
	// Explain returns what to add to the output of a check or a setup that failed.
	Explain func(output string, at Place) string
	// Count charges the memory of a check or a setup, until release is called.
	Count func(*proc.Process) (release func())
	// Secrets are cut out of output before it is cut to size.
	Secrets *secret.Set
	// Waiting is told what a slow step is.
	Waiting func(what string)
}

func (t Terms) waiting(what string) {
	if t.Waiting != nil {
		t.Waiting(what)
	}
}

// A Place is where someone works.
type Place struct {
	// Role is empty for the place in which checks run.
	Role string
	// Dir is the workspace's folder there. Root holds it, and is the whole checkout
	// where the workspace is only a part of its repository.
	Root, Dir string
	// Borrowed are folders outside Root that git must be able to read.
	Borrowed []string
	// Env has the variables of workspace.ports.
	Env []string
}

// A Failure is a command that ran and did not succeed, which a change to the files
// may mend.
type Failure struct {
	Command string
	// Output is the end of what it printed, and then how it ended.
	Output string
	// code is -1 if it did not end by itself.
	code int
}

func (f *Failure) Error() string { return fmt.Sprintf("%s failed:\n%s", f.Command, f.Output) }

// unmendable keeps the text of an error, and hides any [*Failure] in it from those who would
// send it back to an agent.
func unmendable(err error) error { return errors.New(err.Error()) }

// exitCode is that of the command whose failure err is, or else -1.
func exitCode(err error) int {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f.code
	}
	return -1
}

// A command is one process to run.
type command struct {
	name string
	spec proc.Spec
	// place is nil for one that runs no code of an agent's and reads no file of one.
	place *Place
	stdin io.Reader
	// stdout is nil if it is only for reporting, like stderr.
	stdout io.Writer
	// heavy says that its memory is worth counting.
	heavy bool
}

// run starts every process of this package. Its error is a [*Failure] if the process
// started, unless ctx was cancelled.
func (t Terms) run(ctx context.Context, c command) error {
	if c.spec.MergeStderr = c.stdout == nil; c.place != nil && t.Confine != nil {
		if err := t.Confine(&c.spec, *c.place); err != nil {
			return err
		}
	}
	p, err := proc.Start(c.spec)
	if err != nil {
		return err
	}
	defer p.Close()
	if c.heavy && t.Count != nil {
		defer t.Count(p)()
	}
	spare := context.AfterFunc(ctx, p.Stop)

	tail := lines.NewTail(outputKept)
	var stdout io.Reader = p.Stdout
	if c.stdout == nil {
		c.stdout, stdout = tail, t.Secrets.Reader(stdout)
	}
	var streams sync.WaitGroup
	streams.Go(func() {
		if c.stdin != nil {
			_, _ = io.Copy(p.Stdin, c.stdin) // a process that stops reading says why itself
		}
		p.Stdin.Close()
	})
	streams.Go(func() { _, _ = io.Copy(tail, t.Secrets.Reader(p.Stderr)) })
	if _, err = io.Copy(c.stdout, stdout); err != nil {
		p.Kill()
	}
	exit := p.Wait()
	streams.Wait()

	if stopped := !spare(); stopped {
		late, isLate := errors.AsType[timeLimit](context.Cause(ctx))
		if !isLate {
			return ctx.Err()
		}
		exit.Code, exit.Status = -1, late.Error()
	}
	if err != nil || exit.Code == 0 {
		return err
	}
	output := strings.ToValidUTF8(tail.String(), "\uFFFD")
	if tail.Cut() > 0 {
		output = "…" + output
	}
	return &Failure{Command: c.name, Output: strings.TrimSpace(strings.TrimSpace(output) + "\n[" + exit.Status + "]"), code: exit.Code}
}

// A timeLimit is why a process that took too long was stopped.
type timeLimit string

func (l timeLimit) Error() string { return string(l) }

// shell runs the value of a [workspace] key. lock is held until its processes are gone.
func (t Terms) shell(ctx context.Context, at Place, lock, key, line string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	path, args, err := proc.Shell(line)
	if err != nil {
		return err
	}
	if t.Limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = awake.WithTimeout(ctx, t.Limit, timeLimit(fmt.Sprintf("stopped after %s, the limit set by limits.tool_stall", t.Limit)))
		defer cancel()
	}
	err = t.run(ctx, command{name: line, place: &at, heavy: true, spec: proc.Spec{
		Path: path, Args: args, Dir: at.Dir, Env: append(proc.Environ(), at.Env...), Lock: lock, Expendable: proc.ExpendableWorker,
	}})
	if program := missingProgram(err); program != "" {
		return fmt.Errorf("workspace.%s needs the program %q, which is not on PATH\n  install it, or correct workspace.%[1]s", key, program)
	}
	if f, failed := errors.AsType[*Failure](err); failed && t.Explain != nil {
		f.Output += t.Explain(f.Output, at)
	}
	return err
}

var notFound = regexp.MustCompile(`(?m)([^\s:]+): (?:command )?not found$`)

// missingProgram returns one that a command line itself names and the shell did not
// find on PATH. A script in the workspace is different: an agent can write that.
func missingProgram(err error) string {
	const codeNotFound = 127
	f, ok := errors.AsType[*Failure](err)
	if !ok || f.code != codeNotFound {
		return ""
	}
	words := strings.FieldsFunc(f.Command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()", r) })
	for _, match := range notFound.FindAllStringSubmatch(f.Output, -1) {
		if name := match[1]; slices.Contains(words, name) && !strings.Contains(name, "/") {
			return name
		}
	}
	return ""
}
