package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func init() {
	parts["upgraded"] = func([]string) {
		self := must(os.Executable())
		check(os.Remove(self))
		check(os.WriteFile(self, []byte("another program"), 0o700))
		fmt.Print(must(Start(Spec{Path: "true"})).Wait().Status)
	}
}

func procFile(pid int, name string) string {
	return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))))
}

func TestKeeperShowsNeitherTheHostsSecretsNorTheChilds(t *testing.T) {
	t.Setenv("HOST_KEY", "secret")
	spec := play("idle", "secret")
	spec.Env = []string{"CHILD_KEY=secret"}
	keeper := start(t, spec).keeper.Process.Pid
	equal(t, procFile(keeper, "cmdline"), os.Args[0]+"\x00"+keeperFlag+"\x00")
	equal(t, procFile(keeper, "environ"), "GOMAXPROCS=1\x00")
}

func TestChildInheritsOnlyThreeBlockingStreams(t *testing.T) {
	leaked := must(unix.Open(os.DevNull, unix.O_RDONLY, 0))
	defer unix.Close(leaked)
	high := must(unix.FcntlInt(uintptr(leaked), unix.F_DUPFD, 100))
	defer unix.Close(high)

	spec := script(`grep -h flags /proc/$$/fdinfo/[0-2]; ls /proc/$$/fd; exit`)
	spec.Lock = filepath.Join(t.TempDir(), "lock")
	got := strings.Fields(readAll(t, start(t, spec).Stdout))
	equal(t, strings.Join(got, " "), "flags: 00 flags: 01 flags: 01 0 1 2")
}

func TestKeeperStartsAfterTheBinaryIsReplaced(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "host")
	check(os.WriteFile(binary, must(os.ReadFile("/proc/self/exe")), 0o700))
	equal(t, string(must(exec.Command(binary, "play", "upgraded").Output())), "exit status 0")
}

func TestOrphanWithoutSessionOrMarkIsEnded(t *testing.T) {
	c := start(t, script(`env -i "$PLAY" play detach stubborn; read -r _`))
	members := meet(t, c.out, 1)
	c.Kill()
	c.Wait()
	assertGone(t, members)
}

func TestOutputEndsThoughAnOutsiderHoldsIt(t *testing.T) {
	c := start(t, script(`echo last words; read -r _`))
	outsider := must(os.OpenFile(fmt.Sprintf("/proc/%d/fd/1", c.Pid()), os.O_WRONLY, 0))
	defer outsider.Close()
	c.Stdin.Close()
	equal(t, readAll(t, c.Stdout), "last words\n")
}

func TestNameCannotPassForStatus(t *testing.T) {
	got, err := parseStat(7, []byte("7 (a) Z 1 1 (b) S 2 3 4 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 555 0 0\n"))
	check(err)
	equal(t, got, member{identity: identity{7, 555}, parent: 2, group: 3, session: 4})
}
