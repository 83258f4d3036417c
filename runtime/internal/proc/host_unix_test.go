//go:build unix

package proc

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

func init() {
	// host runs a shell line under a lock. It prints the keeper's pid, then the
	// line's output. An interrupt makes it close the line's input.
	parts["host"] = func(args []string) {
		interrupted := make(chan os.Signal, 1)
		signal.Notify(interrupted, os.Interrupt)
		spec := script(args[0])
		spec.Lock = args[1]
		p := must(Start(spec))
		go func() {
			<-interrupted
			p.Stdin.Close()
		}()
		fmt.Println(p.keeper.Process.Pid)
		must(io.Copy(os.Stdout, p.Stdout))
		fmt.Println(p.Wait().Status)
	}
}

type host struct {
	*exec.Cmd
	lock string
}

func newHost(t testing.TB, line string) host {
	lock := filepath.Join(t.TempDir(), "lock")
	spec := play("host", line, lock)
	return host{exec.CommandContext(t.Context(), spec.Path, spec.Args...), lock}
}

// run returns the keeper, and the n processes whose pids the line prints.
func (h host) run(t testing.TB, n int) (keeper member, members []member) {
	out := bufio.NewReader(must(h.StdoutPipe()))
	check(h.Start())
	members = meet(t, out, 1+n)
	return members[0], members[1:]
}

func (h host) kill(t testing.TB) {
	check(h.Process.Kill())
	equal(t, fmt.Sprint(h.Wait()), "signal: killed")
}

func TestTreeEndsWithAKilledHost(t *testing.T) {
	t.Parallel()
	h := newHost(t, unruly)
	_, members := h.run(t, 4)
	h.kill(t)
	check(AwaitGone(t.Context(), h.lock))
	assertGone(t, members)
}

func TestKilledHostEndsAChildThatIgnoresEverything(t *testing.T) {
	t.Parallel()
	h := newHost(t, `exec "$PLAY" play stubborn`)
	_, members := h.run(t, 1)
	died := time.Now()
	h.kill(t)
	check(AwaitGone(t.Context(), h.lock))
	assertGone(t, members)
	if took := time.Since(died); took >= stopGrace {
		t.Errorf("gave it the grace of an orderly stop: %v", took)
	}
}

func TestAwaitGoneEndsStraysWhenHostAndKeeperBothDied(t *testing.T) {
	h := newHost(t, `"$PLAY" play detach stubborn; exec "$PLAY" play stubborn`)
	keeper, members := h.run(t, 2)
	check(h.Process.Signal(syscall.SIGSTOP))
	keeper.signal(syscall.SIGKILL)
	h.kill(t)
	check(AwaitGone(t.Context(), h.lock))
	assertGone(t, members)
}

func TestTerminalBelongsToTheHostAlone(t *testing.T) {
	h := newHost(t, `(: </dev/tty) 2>/dev/null || echo no terminal; cat; exit 7`)
	terminal := must(pty.Start(h.Cmd))
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	meet(t, screen, 1)
	equal(t, readLine(t, screen), "no terminal")

	must(terminal.WriteString("\x03"))
	equal(t, strings.TrimPrefix(readLine(t, screen), "^C"), "exit status 7")
	check(h.Wait())
}

func BenchmarkEndOfATreeAfterTheHostIsKilled(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		h := newHost(b, unruly)
		_, members := h.run(b, 4)
		b.StartTimer()
		h.kill(b)
		check(AwaitGone(b.Context(), h.lock))
		assertGone(b, members)
	}
}
