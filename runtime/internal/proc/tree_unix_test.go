//go:build unix

package proc

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func init() {
	parts["stubborn"] = func([]string) {
		signal.Ignore(syscall.SIGTERM)
		idle()
	}
	parts["polite"] = func([]string) {
		asked := make(chan os.Signal, 1)
		signal.Notify(asked, syscall.SIGTERM)
		fmt.Println(os.Getpid())
		<-asked
		fmt.Println("tidied up")
	}
	// detach starts a part in a new session and, by exiting, makes it an orphan.
	parts["detach"] = func(args []string) {
		spec := play(args[0])
		cmd := exec.Command(spec.Path, spec.Args...)
		cmd.Stdout, cmd.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: true}
		check(cmd.Start())
	}
}

// unruly makes four processes that print their pids: the child, which ends with
// its input, a job without an environment, and two orphans in sessions of their
// own, of which one ignores SIGTERM.
const unruly = `
	env -i "$PLAY" play idle &
	"$PLAY" play detach idle
	"$PLAY" play detach stubborn
	echo $$
	read -r _; exit 0`

// meet reads n pids. Whatever the test proves, those processes end with it.
func meet(t testing.TB, out *bufio.Reader, n int) []member {
	t.Helper()
	members := make([]member, n)
	for i := range members {
		members[i] = must(inspect(must(strconv.Atoi(readLine(t, out)))))
		t.Cleanup(func() { members[i].signal(syscall.SIGKILL) })
	}
	return members
}

func assertGone(t testing.TB, members []member) {
	t.Helper()
	for _, m := range members {
		if now, err := inspect(m.pid); err == nil && now.identity == m.identity && !now.zombie {
			t.Errorf("process %d still runs", m.pid)
		}
	}
}

func TestKillEndsTheWholeTree(t *testing.T) {
	c := start(t, script(unruly))
	members := meet(t, c.out, 4)
	c.Kill()
	equal(t, c.Wait(), killed)
	assertGone(t, members)
}

func TestWhatTheChildLeavesBehindIsEnded(t *testing.T) {
	t.Parallel()
	c := start(t, script(unruly))
	members := meet(t, c.out, 4)
	c.Stdin.Close()
	equal(t, c.Wait(), succeeded)
	assertGone(t, members)
}

func TestStopKillsOnlyAfterItsGrace(t *testing.T) {
	t.Parallel()
	c := start(t, script(unruly))
	members := meet(t, c.out, 4)
	asked := time.Now()
	c.Stop()
	equal(t, c.Wait(), Exit{Code: -1, Status: "signal: terminated"})
	if took := time.Since(asked); took < 5*time.Second {
		t.Errorf("killed after %v", took)
	}
	assertGone(t, members)
}

func TestStopLetsEveryMemberTidyUpEvenIfSuspended(t *testing.T) {
	c := start(t, script(`"$PLAY" play detach polite; "$PLAY" play polite & exec "$PLAY" play polite`))
	for _, m := range meet(t, c.out, 3) {
		m.signal(syscall.SIGSTOP)
	}
	c.Stop()
	equal(t, readAll(t, c.out), strings.Repeat("tidied up\n", 3))
	equal(t, c.Wait(), succeeded)
}

func TestKillOvertakesStop(t *testing.T) {
	c := start(t, script(`"$PLAY" play polite & exec "$PLAY" play stubborn`))
	meet(t, c.out, 2)
	c.Stop()
	equal(t, readLine(t, c.out), "tidied up")
	asked := time.Now()
	c.Kill()
	equal(t, c.Wait(), killed)
	if took := time.Since(asked); took > stopGrace-time.Second {
		t.Errorf("waited out the grace: %v", took)
	}
}

func TestKillOutrunsForkLoops(t *testing.T) {
	for name, line := range map[string]string{
		"one parent of many": `i=0; while [ $i -lt 200 ]; do sleep 900 & i=$((i+1)); [ $i = 20 ] && echo going; done; wait`,
		"each forks and exits": `
			hop() { [ $1 = 20 ] && echo going; if [ $1 -lt 500 ]; then hop $(($1+1)) & else exec sleep 900; fi; }
			hop 0; read -r _`,
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, script(line))
			equal(t, readLine(t, c.out), "going")
			c.Kill()
			equal(t, c.Wait(), killed)
			assertGone(t, family(must(processTable()), func(m member) bool { return m.session == c.keeper.Process.Pid }))
		})
	}
}

func TestSuspendedKeeperStillObeys(t *testing.T) {
	c := start(t, play("idle"))
	check(c.keeper.Process.Signal(syscall.SIGSTOP))
	c.Kill()
	equal(t, c.Wait(), killed)
}

func TestTerminatedKeeperStopsItsTreeFirst(t *testing.T) {
	c := start(t, play("polite"))
	meet(t, c.out, 1)
	check(c.keeper.Process.Signal(syscall.SIGTERM))
	equal(t, readAll(t, c.out), "tidied up\n")
	equal(t, c.Wait(), succeeded)
}

func TestHostEndsTheTreeOfAKilledKeeper(t *testing.T) {
	spec := script(unruly)
	spec.Lock = filepath.Join(t.TempDir(), "lock")
	c := start(t, spec)
	members := meet(t, c.out, 4)
	bystander := start(t, play("echo"))

	check(c.keeper.Process.Kill())
	equal(t, c.Wait(), Exit{Code: -1, Status: "its keeper died (signal: killed)"})
	assertGone(t, members)
	check(AwaitGone(t.Context(), spec.Lock))

	bystander.Stdin.Close()
	equal(t, bystander.Wait(), succeeded)
}

func TestPidWithAnotherBirthIsNotSignalled(t *testing.T) {
	c := start(t, play("polite"))
	earlierOwner := meet(t, c.out, 1)[0].identity
	earlierOwner.birth--
	earlierOwner.signal(syscall.SIGKILL)
	c.Stop()
	equal(t, c.Wait(), succeeded)
}

func TestChildOfAPidsEarlierOwnerIsNoDescendant(t *testing.T) {
	const root = -10 // no real pid, so none is the test's own
	found := family([]member{
		{identity: identity{root, 50}},
		{identity: identity{-11, 40}, parent: root},
		{identity: identity{-12, 60}, parent: -13},
		{identity: identity{-13, 50}, parent: root},
	}, func(m member) bool { return m.pid == root })
	var pids []int
	for _, m := range found {
		pids = append(pids, m.pid)
	}
	equal(t, fmt.Sprint(pids), "[-10 -13 -12]")
}
