//go:build unix

package proc

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// script runs a shell line in which $PLAY is the test binary.
func script(line string) Spec {
	path, args, err := Shell(line)
	check(err)
	return Spec{Path: path, Args: args, Env: append(Environ(), "PLAY="+must(os.Executable()))}
}

func TestProgramThatCannotRunIsAnErrorOfStart(t *testing.T) {
	for want, c := range map[string]struct {
		text string
		mode fs.FileMode
		is   error
	}{
		"check its permissions": {"#!/bin/sh\n", 0o600, fs.ErrPermission},
		"the interpreter":       {"#!/no/such/shell\n", 0o700, fs.ErrNotExist},
		"exec format error":     {"\x00", 0o700, syscall.ENOEXEC},
	} {
		dir := t.TempDir()
		check(os.WriteFile(filepath.Join(dir, "tool"), []byte(c.text), c.mode))
		if _, err := Start(Spec{Path: "./tool", Dir: dir}); !errors.Is(err, c.is) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestArgumentNeedNotBeUTF8(t *testing.T) {
	equal(t, readAll(t, start(t, play("args", "\xff\xfe")).Stdout), "\xff\xfe")
}

func TestShellTakesALeadingDashForACommand(t *testing.T) {
	equal(t, readAll(t, start(t, script("-x; echo ran")).Stdout), "ran\n")
}

func TestShellIsFoundWithoutPath(t *testing.T) {
	t.Setenv("PATH", "")
	equal(t, readAll(t, start(t, script("echo ran")).Stdout), "ran\n")
}

func TestChildThatSignalsItsGroupSparesTheKeeper(t *testing.T) {
	equal(t, start(t, script("kill -KILL 0")).Wait(), killed)
}

func TestNoDescriptorIsLeft(t *testing.T) {
	use := func() {
		spec := play("alternate")
		spec.Lock = filepath.Join(t.TempDir(), "lock")
		drained, closed := start(t, spec), start(t, spec)
		readAll(t, drained.Stdout)
		readAll(t, drained.Stderr)
		drained.Wait()
		closed.Close()
		spec.Path = "no-such-program"
		if _, err := Start(spec); err == nil {
			t.Error("started a missing program")
		}
	}
	open := func() int {
		dir := must(os.Open(descriptorFolder))
		defer dir.Close()
		return len(must(dir.Readdirnames(-1)))
	}
	use() // the runtime opens some for good
	before := open()
	use()
	equal(t, open(), before)
}
