package proc

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestOutputIsKeptPastWait(t *testing.T) {
	c := start(t, play("alternate"))
	equal(t, c.Wait(), Exit{Code: 3, Status: "exit status 3"})
	equal(t, readAll(t, c.Stdout), strings.Repeat("o", 100))
	equal(t, readAll(t, c.Stderr), strings.Repeat("e", 100))
	equal(t, readAll(t, c.Stdout), "")
}

func TestMergedOutputKeepsItsOrder(t *testing.T) {
	spec := play("alternate")
	spec.MergeStderr = true
	c := start(t, spec)
	equal(t, readAll(t, c.Stderr), "")
	equal(t, readAll(t, c.Stdout), strings.Repeat("oe", 100))
}

func TestInputStreamsThroughTheChild(t *testing.T) {
	c := start(t, play("echo"))
	text := strings.Repeat("far more than a pipe holds\n", 100_000)
	go func() {
		must(io.WriteString(c.Stdin, text))
		c.Stdin.Close()
	}()
	equal(t, readAll(t, c.Stdout) == text, true)
	equal(t, c.Wait(), succeeded)
}

func TestArgumentsArriveUnchanged(t *testing.T) {
	c := start(t, play("args", "", `a "b" \`, "$HOME\n", keeperFlag))
	equal(t, readAll(t, c.Stdout), "|a \"b\" \\|$HOME\n|"+keeperFlag)
}

func TestChildGetsOnlyTheGivenEnvironment(t *testing.T) {
	t.Setenv("HOST_KEY", "secret")
	for want, env := range map[string][]string{"": nil, "A=2": {"A=1", "A=2"}} {
		spec := play("env")
		spec.Env = env
		var got []string
		for entry := range strings.Lines(readAll(t, start(t, spec).Stdout)) {
			if name, _, _ := strings.Cut(entry, "="); name == "A" || name == "HOST_KEY" || name == "PATH" || name == "GOMAXPROCS" {
				got = append(got, strings.TrimSpace(entry))
			}
		}
		equal(t, strings.Join(got, " "), want)
	}
}

func TestChildRunsInItsFolder(t *testing.T) {
	spec := play("cat", "note")
	spec.Dir = t.TempDir()
	check(os.WriteFile(filepath.Join(spec.Dir, "note"), []byte("here"), 0o600))
	equal(t, readAll(t, start(t, spec).Stdout), "here")
}

func TestBareNameIsFoundOnTheChildsPathOrElseTheHosts(t *testing.T) {
	spec := play("args")
	dir, name := filepath.Split(spec.Path)
	spec.Path = name

	t.Setenv("PATH", dir)
	equal(t, start(t, spec).Wait(), succeeded)

	spec.Env = []string{"PATH=" + t.TempDir()}
	if _, err := Start(spec); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsMissingIsAnErrorOfStart(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing.exe")
	for want, spec := range map[string]Spec{
		"start " + missing + ": the program: ":         {Path: missing},
		"start no-such-program: the program is not on": {Path: "no-such-program"},
		"folder " + missing + ": ":                     {Path: play("idle").Path, Dir: missing},
	} {
		spec.Lock = filepath.Join(t.TempDir(), "lock")
		_, err := Start(spec)
		if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		check(AwaitGone(t.Context(), spec.Lock))
	}
}

func TestStartNeedsInit(t *testing.T) {
	initialized.Store(false)
	defer initialized.Store(true)
	if _, err := Start(play("idle")); err == nil || !strings.Contains(err.Error(), "call Init") {
		t.Errorf("got %v", err)
	}
}

func TestKeeperRunByHandExplainsItself(t *testing.T) {
	out, err := exec.Command(must(os.Executable()), keeperFlag).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "for agentrt's own use") {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestAnyoneMayKillAndWait(t *testing.T) {
	c := start(t, play("idle"))
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			c.Kill()
			equal(t, c.Wait(), killed)
			c.Stop()
		})
	}
	callers.Wait()
}

func TestStopEndsAChild(t *testing.T) {
	c := start(t, play("idle"))
	readLine(t, c.out)
	c.Stop()
	c.Stop()
	if exit := c.Wait(); exit.Code == 0 || strings.HasPrefix(exit.Status, "its keeper") {
		t.Errorf("got %+v", exit)
	}
}

func TestOutputEndsThoughTheChildLeftAHolderBehind(t *testing.T) {
	c := start(t, play("abandon"))
	readAll(t, c.Stdout)
	equal(t, c.Wait(), succeeded)
}

func TestBlockedWriterIsReleasedWhenTheTreeEnds(t *testing.T) {
	c := start(t, play("idle"))
	go c.Kill()
	if _, err := c.Stdin.Write(make([]byte, 8<<20)); err == nil {
		t.Error("wrote 8 MiB that nobody read")
	}
}

func BenchmarkShellCommand(b *testing.B) {
	path, args, err := Shell("true")
	check(err)
	for b.Loop() {
		p := must(Start(Spec{Path: path, Args: args}))
		equal(b, p.Wait(), succeeded)
		p.Close()
	}
}
