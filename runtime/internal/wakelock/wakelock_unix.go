//go:build unix

package wakelock

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/proc"
)

const (
	// patience is how long the system may take to grant a lock.
	patience = 30 * time.Second
	// granted is what cat echoes, which the program runs only once it has the lock.
	granted = "awake"
)

// Take holds off sleep until release is called, or says why it cannot.
func Take() (release func(), err error) {
	program, args := "systemd-inhibit", []string{"--what=idle:sleep", "--who=agentrt", "--why=Agents are at work", "--mode=block", "cat"}
	if runtime.GOOS == "darwin" {
		program, args = "caffeinate", []string{"-i", "cat"}
	}
	p, err := proc.Start(proc.Spec{Path: program, Args: args, Dir: "/", Env: proc.Environ("DBUS_SYSTEM_BUS_ADDRESS"), MergeStderr: true})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("that needs the program %q, which is not on PATH", program)
	} else if err != nil {
		return nil, err
	}
	defer time.AfterFunc(patience, p.Close).Stop()

	_, _ = io.WriteString(p.Stdin, granted+"\n") // a program that has gone has said why
	var said []string
	for lines := bufio.NewScanner(io.LimitReader(p.Stdout, 4<<10)); lines.Scan(); {
		if lines.Text() == granted {
			return p.Close, nil
		}
		said = append(said, lines.Text())
	}
	p.Close()
	return nil, fmt.Errorf("%s: %s", program, cmp.Or(strings.Join(said, " "), "it gave no answer"))
}
