//go:build unix

package tools

import (
	"context"
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestShellReportsOutputAndExitStatus(t *testing.T) {
	r := newRole(t, open, files{"a": "in the workspace\n"})
	t.Setenv("HOST_ONLY", "secret")
	r.Env = append(r.Env, "GIVEN=yes")
	r.gets("shell", args{"command": "cat a; echo err >&2; cat; printf %s $GIVEN$HOST_ONLY"}, "in the workspace\nerr\nyes\n[exit status 0]")
	r.fails("shell", args{"command": "echo why; exit 3"}, "why\n[exit status 3]")
	r.fails("shell", args{"command": "kill -9 $$"}, "[signal: killed]")
	r.Dir = r.path("missing")
	r.fails("shell", args{"command": "true"}, "did not run")
}

func TestShellKeepsTheEndsOfLongOutput(t *testing.T) {
	got := newRole(t, open, nil).call("shell", args{"command": "seq 500000"}).Text
	if len(got) > maxResult || !strings.HasPrefix(got, "1\n2\n") || !strings.HasSuffix(got, "500000\n[exit status 0]") || strings.Count(got, "[cut here") != 1 {
		t.Errorf("got %d bytes: %.100q", len(got), got)
	}
}

func TestShellStopsAtItsTimeLimit(t *testing.T) {
	r := newRole(t, open, nil)
	r.ShellTimeout = 50 * time.Millisecond
	r.fails("shell", args{"command": "sleep 600"}, "stopped after 50ms, the limit set by limits.tool_stall")
}

func (r role) checkGone(pid string) {
	r.Helper()
	n, err := strconv.Atoi(strings.TrimSpace(pid))
	r.must(err)
	if err := syscall.Kill(n, 0); !errors.Is(err, syscall.ESRCH) {
		r.Errorf("process %d outlived its call", n)
	}
}

func TestShellLeavesNoBackgroundProcess(t *testing.T) {
	r := newRole(t, open, nil)
	pid, _, _ := strings.Cut(r.call("shell", args{"command": "sleep 600 & echo $!"}).Text, "\n")
	r.checkGone(pid)
}

func TestACancelledShellReturnsOnceItsTreeIsGone(t *testing.T) {
	r := newRole(t, open, nil)
	r.must(syscall.Mkfifo(r.path("started"), 0o600))
	call := r.prepare("shell", args{"command": "echo so far; sleep 600 & echo $! > started; wait"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan Result)
	go func() { done <- call.Run(ctx) }()
	pid, err := os.ReadFile(r.path("started"))
	r.must(err)
	cancel()
	if got := <-done; !got.IsError || !strings.HasPrefix(got.Text, "so far\n") || !strings.HasSuffix(got.Text, "[stopped: the call was cancelled]") {
		t.Errorf("got %+v", got)
	}
	r.checkGone(string(pid))
}
