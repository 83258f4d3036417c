//go:build unix

package main

import (
	"io"
	"os"
	"strconv"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"
)

var (
	scriptPatterns = []string{"testdata/*.txtar", "testdata/unix/*.txtar"}
	systemCommands = map[string]scriptCommand{
		"signal": cmdSignal, "terminal": cmdTerminal, "type": cmdType, "unread": cmdUnread,
	}
)

// signal JOB NAME sends a signal, such as SIGINT.
func cmdSignal(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(jobNamed(ts, args[0]).Process.Signal(unix.SignalNum(args[1])))
}

// terminal JOB ARG... is like start, on a terminal. All that it shows is the job's stderr.
func cmdTerminal(ts *testscript.TestScript, _ bool, args []string) {
	j := newJob(ts, args)
	terminal, err := pty.StartWithSize(j.Cmd, &pty.Winsize{Rows: 24, Cols: 80})
	ts.Check(err)
	ts.Defer(func() { _ = terminal.Close() })
	j.keys = func(keys string) error {
		_, err := terminal.WriteString(keys)
		return err
	}
	// Linux ends a terminal's output with an error.
	j.watch(ts, func() { _, _ = io.Copy(&j.stderr, terminal) })
}

// type JOB KEYS types at a job's terminal. The keys may have Go's escapes.
func cmdType(ts *testscript.TestScript, _ bool, args []string) {
	keys, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(jobNamed(ts, args[0]).keys(keys))
}

// unread JOB ARG... is like start, with a stdout whose reader has gone.
func cmdUnread(ts *testscript.TestScript, _ bool, args []string) {
	r, w, err := os.Pipe()
	ts.Check(err)
	ts.Check(r.Close())
	defer w.Close()
	j := newJob(ts, args)
	j.Stdout, j.Stderr = w, &j.stderr
	ts.Check(j.Start())
	j.watch(ts, func() {})
}
