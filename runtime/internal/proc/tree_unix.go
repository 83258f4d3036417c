//go:build unix

package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// tree is a keeper's view of its child and all that descends from it. One
// goroutine both signals and reaps, so a child's pid is never stale.
type tree struct {
	pid     int
	changed chan os.Signal
	lineage *lineage
	exit    *Exit
}

func startTree(cmd *exec.Cmd, mark string) (*tree, error) {
	t := &tree{changed: make(chan os.Signal, 1)}
	signal.Notify(t.changed, syscall.SIGCHLD)
	cmd.Env = append(cmd.Env, markVariable+"="+mark)
	// In a group of its own, a script's `kill 0` spares the keeper.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var err error
	if t.lineage, err = startLineage(cmd, mark); err != nil {
		return nil, err
	}
	t.pid = cmd.Process.Pid
	return t, nil
}

// collect reaps what has ended. The exit is nil while the child runs.
func (t *tree) collect() (exit *Exit, gone bool) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case pid <= 0:
			return t.exit, errors.Is(err, syscall.ECHILD) && !t.lineage.hasStrays()
		case pid == t.pid && t.exit == nil:
			t.exit = exitOf(status)
		}
	}
}

func exitOf(status syscall.WaitStatus) *Exit {
	if status.Signaled() {
		return &Exit{Code: -1, Status: "signal: " + status.Signal().String()}
	}
	return &Exit{Code: status.ExitStatus(), Status: fmt.Sprint("exit status ", status.ExitStatus())}
}

// terminate also resumes suspended members, or they could not act on it.
func (t *tree) terminate() { t.signal(syscall.SIGTERM, syscall.SIGCONT) }

func (t *tree) kill() { t.signal(syscall.SIGKILL) }

// signal reaches each member once. It prefers whole groups, which no fork can
// outrun, but only those whose id is pinned by a child that is not reaped yet:
// a leader, or a zombie, which cannot change its group.
func (t *tree) signal(sigs ...syscall.Signal) {
	self := os.Getpid()
	members := t.lineage.members()
	pinned := make(map[int]bool)
	if t.exit == nil {
		pinned[t.pid] = true
	}
	for _, m := range members {
		if m.parent == self && m.group != self && m.group > 1 && (m.zombie || m.group == m.pid) {
			pinned[m.group] = true
		}
	}
	for _, sig := range sigs {
		for group := range pinned {
			_ = syscall.Kill(-group, sig) // collect tells who is still there
		}
		for _, m := range members {
			if !pinned[m.group] {
				m.signal(sig)
			}
		}
	}
}
