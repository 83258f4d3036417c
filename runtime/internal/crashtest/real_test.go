//go:build linux && real

package crashtest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/realcli"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

func runTests(m *testing.M) int { return realcli.Isolate(m) }

// inNamespaces runs the test again with mounts and pids of its own, and there calls f.
func inNamespaces(t *testing.T, f func()) {
	if os.Getenv(buildVariable) != "" {
		must(t, syscall.Mount("proc", "/proc", "proc", syscall.MS_NOSUID|syscall.MS_NODEV|syscall.MS_NOEXEC, ""))
		f()
		return
	}
	built, err := build()
	must(t, err)
	// The shell stays as the first process, and reaps orphans.
	cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", `"$@"; exit $?`, "sh", os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), buildVariable+"="+built)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID, Unshareflags: syscall.CLONE_NEWNS}
	if os.Getuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// holdReply has the lead run a command that never ends.
func holdReply(tool string) string {
	return fmt.Sprintf(`
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = %q, command = "setsid sleep 600 & echo begun >>marks; sleep 600" }]
`, tool)
}

// killInCommand returns the processes that the kill has ended, the host among them.
func (s *site) killInCommand() map[int]string {
	h := s.start("run")
	if h.until("command", func() bool { return s.read("workspace", "marks") != "" }); h.gone() {
		s.t.Fatalf("the run ended before its command:\n%s", s.read(h.output))
	}
	tree := s.processes()
	if len(tree) < 4 {
		s.t.Fatalf("want a host, a keeper, a command and its child, got %v", tree)
	}
	s.t.Logf("%d processes were gone %s after the kill", len(tree), h.kill())
	return tree
}

func TestRealClaudeCodeIsKilledInACommandAndGoesOn(t *testing.T) {
	if !realcli.Selected("claude") {
		t.Skip("claude is not among the selected runners")
	}
	s, calls := newSolo(t, "claude", holdReply("Bash"))
	s.path = realcli.Path(t, "claude")
	s.killInCommand()
	for len(calls) > 0 {
		<-calls
	}

	s.start("run").expect(0)
	if marks := s.read("workspace", "marks"); marks != "begun\n" {
		t.Errorf("the command left the marks %q", marks)
	}
	var resumed []rehearsal.Call
	for len(calls) > 0 {
		resumed = append(resumed, <-calls)
	}
	first := slices.IndexFunc(resumed, func(c rehearsal.Call) bool { return len(c.Tools) > 0 })
	if first < 0 {
		t.Fatal("the model was not called again")
	}
	body := string(resumed[first].Body)
	must(t, os.WriteFile(s.in("resumed.json"), resumed[first].Body, 0o600))
	for text, want := range map[string]int{
		`[agentrt goal]\n`: 1, "setsid sleep 600": 1, "Your last turn was cut off": 1, "This is a new conversation": 0,
	} {
		if got := strings.Count(body, text); got != want {
			t.Errorf("the resumed conversation has %q %d times, want %d", text, got, want)
		}
	}
}

func TestRealReusedPidIsNeitherSignalledNorAwaited(t *testing.T) {
	inNamespaces(t, func() {
		s, _ := newSolo(t, "openai", holdReply("shell"))
		var heirs []func() error
		for pid := range s.killInCommand() {
			heirs = append(heirs, startAs(t, pid))
		}
		s.start("run").expect(0)
		for _, end := range heirs {
			if err := end(); err != nil {
				t.Errorf("a process that had only the pid of a dead one was disturbed: %v", err)
			}
		}
	})
}

// startAs starts a process that has the given pid and leads that session. end lets
// it exit, and fails if a signal got there first.
func startAs(t *testing.T, pid int) (end func() error) {
	// The dead process may be unreaped as yet, and a new thread may take its pid.
	for range 1000 {
		cmd := exec.CommandContext(t.Context(), "cat")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		stdin, err := cmd.StdinPipe()
		must(t, err)
		must(t, os.WriteFile("/proc/sys/kernel/ns_last_pid", []byte(strconv.Itoa(pid-1)), 0))
		must(t, cmd.Start())
		if end = func() error { return errors.Join(stdin.Close(), cmd.Wait()) }; cmd.Process.Pid == pid {
			return end
		}
		must(t, end())
	}
	t.Fatalf("pid %d cannot be had", pid)
	return nil
}

func TestRealFullDiskPausesTheRunAndLosesNothing(t *testing.T) {
	const mib = 1 << 20
	inNamespaces(t, func() {
		// With one agent at work, a host whose call is held back writes nothing.
		tr := newTrial(t, "max_concurrent = 1")
		must(t, syscall.Mount("tmpfs", tr.in("state"), "tmpfs", 0, "size=96m"))
		defer func() { must(t, syscall.Unmount(tr.in("state"), syscall.MNT_DETACH)) }()
		free := func() int {
			var stat syscall.Statfs_t
			must(t, syscall.Statfs(tr.in("state"), &stat))
			return int(stat.Bavail) * int(stat.Bsize)
		}
		filler := tr.in("state", "filler")
		leave := func(room int) {
			must(t, os.RemoveAll(filler))
			if err := os.WriteFile(filler, make([]byte, free()-room), 0o600); !errors.Is(err, syscall.ENOSPC) {
				must(t, err)
			}
		}

		// The disk fills up slowly, and the run pauses while it can still say so.
		h, release := tr.runUntil(5)
		leave(40 * mib)
		release()
		h.expect(3, "the disk is nearly full", "free some space")
		if status := tr.audit(); !strings.Contains(status.Reason, "the disk is nearly full") || free() == 0 {
			t.Errorf("the run is %s, with %d bytes free: %s", status.State, free(), status.Reason)
		}
		calls := tr.model.callCount()
		if tr.run().expect(3, "the disk is nearly full"); tr.model.callCount() != calls {
			t.Errorf("a run without room made %d calls", tr.model.callCount()-calls)
		}

		// Another program takes the last byte at once.
		must(t, os.Remove(filler))
		h, release = tr.runUntil(calls + 12)
		leave(0)
		release()
		h.expect(3, "the disk is nearly full")
		tr.run().expect(3, "the disk is nearly full")

		must(t, os.Remove(filler))
		tr.finish()
	})
}
