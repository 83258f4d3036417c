//go:build linux

package crashtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/home"
)

const (
	// patience only keeps a hang from lasting until the test binary's own limit.
	patience = 2 * time.Minute
	// goneWithin is how long a process may outlive its host.
	goneWithin = 2 * time.Second
)

// A site is one org's folder, with its workspace and state. Its path is also the
// marker by which the org's processes are found. It is kept if the test fails.
type site struct {
	t           *testing.T
	root, build string
	// path is the PATH of agentrt, and key its model key.
	path, key string
	hosts     int
}

func newSite(t *testing.T, org string) *site {
	built, err := build()
	must(t, err)
	root, err := os.MkdirTemp("", "crashtest-*.site") //nolint:usetesting // It outlives a failed test.
	must(t, err)
	s := &site{t: t, root: root, build: built, path: os.Getenv("PATH"), key: "sk-crashtest-key"}
	for _, dir := range []string{"workspace", "state", "home", "tmp", "output"} {
		must(t, os.Mkdir(s.in(dir), 0o700))
	}
	must(t, os.WriteFile(s.in("org.toml"), []byte(org), 0o600))
	t.Cleanup(func() {
		for pid, command := range s.processes() {
			t.Errorf("process %d is left over: %s", pid, command)
			_ = syscall.Kill(pid, syscall.SIGKILL) // It may have just ended.
		}
		races, _ := filepath.Glob(s.in("output", "race.*")) // the pattern is sound
		for _, race := range races {
			t.Errorf("the race detector says:\n%.6000s", s.read("output", filepath.Base(race)))
		}
		if t.Failed() {
			t.Logf("the evidence is kept in %s", s.root)
		} else {
			must(t, os.RemoveAll(s.root))
		}
	})
	return s
}

func (s *site) in(name ...string) string { return filepath.Join(s.root, filepath.Join(name...)) }

// read is empty for a file that is not there.
func (s *site) read(name ...string) string {
	data, err := os.ReadFile(s.in(name...))
	if !errors.Is(err, fs.ErrNotExist) {
		must(s.t, err)
	}
	return string(data)
}

func (s *site) store() string {
	folder, err := home.For(s.in("state"), s.in("org.toml"))
	must(s.t, err)
	return folder.Store()
}

// A host is one agentrt process.
type host struct {
	site   *site
	cmd    *exec.Cmd
	output string
	exited chan struct{}
}

func (s *site) start(args ...string) *host {
	s.hosts++
	h := &host{site: s, output: fmt.Sprintf("output/%04d-%s", s.hosts, args[0]), exited: make(chan struct{})}
	output, err := os.Create(s.in(h.output))
	must(s.t, err)
	defer output.Close()
	h.cmd = exec.CommandContext(s.t.Context(), filepath.Join(s.build, "agentrt"), args...)
	// Keepers inherit the name, and their children work in the workspace.
	h.cmd.Args[0] = s.in("agentrt")
	h.cmd.Env = []string{
		"PATH=" + s.path, "HOME=" + s.in("home"), "TMPDIR=" + s.in("tmp"), "MODEL_KEY=" + s.key,
		"AGENTRT_HOME=" + s.in("state"), "AGENTRT_CACHE=" + s.build,
		"GORACE=atexit_sleep_ms=0 log_path=" + s.in("output", "race"),
	}
	h.cmd.Dir, h.cmd.Stdout, h.cmd.Stderr = s.root, output, output
	must(s.t, h.cmd.Start())
	go func() {
		defer close(h.exited)
		_ = h.cmd.Wait() // wait reads the outcome
	}()
	return h
}

// wait returns the exit code, which is -1 after a signal, and all that was printed.
func (h *host) wait() (int, string) {
	h.site.t.Helper()
	h.until("exit", h.gone)
	return h.cmd.ProcessState.ExitCode(), h.site.read(h.output)
}

func (h *host) gone() bool {
	select {
	case <-h.exited:
		return true
	default:
		return false
	}
}

// until waits for something to hold, or for the process to exit.
func (h *host) until(what string, holds func() bool) {
	h.site.t.Helper()
	// The longer it has taken, the less a prompt look matters.
	for start := time.Now(); !holds() && !h.gone(); time.Sleep(max(time.Millisecond, time.Since(start)/200)) {
		if time.Since(start) > patience {
			h.signal(syscall.SIGQUIT) // for its stacks
			<-h.exited
			h.site.t.Fatalf("no %s within %s; see %s", what, patience, h.output)
		}
	}
}

// expect waits for the exit, and checks its code and what was printed.
func (h *host) expect(code int, texts ...string) string {
	h.site.t.Helper()
	got, output := h.wait()
	ok := got == code
	for _, text := range texts {
		ok = ok && strings.Contains(output, text)
	}
	if !ok {
		h.site.t.Fatalf("%s: want exit status %d and %q, got %s:\n%.4000s", h.output, code, texts, h.cmd.ProcessState, output)
	}
	return output
}

func (h *host) signal(sig syscall.Signal) {
	if err := h.cmd.Process.Signal(sig); !errors.Is(err, os.ErrProcessDone) {
		must(h.site.t, err)
	}
}

// kill sends SIGKILL to the host alone, and returns how long its processes lived on.
func (h *host) kill() time.Duration {
	h.site.t.Helper()
	h.signal(syscall.SIGKILL)
	killed := time.Now()
	h.wait()
	for ; ; time.Sleep(5 * time.Millisecond) {
		age := time.Since(killed)
		left := h.site.processes()
		if len(left) == 0 {
			return age
		}
		if age > goneWithin {
			h.site.t.Fatalf("%s: left %s after the kill: %v", h.output, age, left)
		}
	}
}

// processes returns the command lines of those that bear the site's marker.
func (s *site) processes() map[int]string {
	entries, err := os.ReadDir("/proc")
	must(s.t, err)
	found := map[int]string{}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// What cannot be read has ended, or is another user's.
		command, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "cmdline"))
		dir, _ := os.Readlink(filepath.Join("/proc", entry.Name(), "cwd"))
		if bytes.HasPrefix(command, []byte(s.in("agentrt"))) || strings.HasPrefix(dir, s.root) {
			found[pid] = strings.ReplaceAll(string(command), "\x00", " ")
		}
	}
	return found
}

// status is the zero value if no run has been stored yet.
func (s *site) status() (status api.Status) {
	s.t.Helper()
	h := s.start("status", "--json")
	if code, output := h.wait(); code == 2 && strings.Contains(output, "not been run") {
		return status
	}
	must(s.t, json.Unmarshal([]byte(h.expect(0)), &status))
	return status
}
