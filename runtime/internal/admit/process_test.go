package admit

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"github.com/agentrt/agentrt/runtime/internal/proc"
)

// With the arguments "hold" and a size, the test binary is an agent of that size.
func TestMain(m *testing.M) {
	proc.Init()
	if len(os.Args) == 3 && os.Args[1] == "hold" {
		memory := make([]byte, must(strconv.Atoi(os.Args[2])))
		for i := 0; i < len(memory); i += 4096 {
			memory[i] = 1
		}
		fmt.Println("ready")
		must(io.Copy(io.Discard, os.Stdin))
		runtime.KeepAlive(memory)
		syscall.Exit(0)
	}
	goleak.VerifyTestMain(m)
}

func launch(t testing.TB, l *Lease, path string, args ...string) *proc.Process {
	tree := must(proc.Start(proc.Spec{Path: path, Args: args}))
	t.Cleanup(tree.Close)
	l.Track(tree)
	must(bufio.NewReader(tree.Stdout).ReadString('\n'))
	l.Ready()
	return tree
}

func TestARealTreeThatOutgrowsItsLimitMakesWayForTheNext(t *testing.T) {
	a := New()
	defer a.Close()
	p := a.Pool(Limits{Limit: 64 * mib}, nil)
	limits := make(chan int64, 10)
	l := acquire(t, p, Request{Role: "dev", Expect: 40 * mib, Limit: 48 * mib, Overgrown: func(_, limit int64) { limits <- limit }})
	tree := launch(t, l, must(os.Executable()), "hold", fmt.Sprint(50*mib))
	peak := make(chan int64, 1)
	go func() {
		equal(t, <-limits, 48*mib)
		tree.Close()
		peak <- l.Release()
	}()
	acquire(t, p, Request{Role: "next", Expect: 40 * mib})
	equal(t, tree.Gone(), true)
	equal(t, <-peak > 48*mib, true)
	equal(t, p.Report().Err, nil)
}
