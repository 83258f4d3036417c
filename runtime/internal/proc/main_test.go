package proc

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"
)

// parts are what the test binary does when its arguments are "play" and a name.
var parts = map[string]func(args []string){
	"args": func(args []string) { fmt.Print(strings.Join(args, "|")) },
	"env":  func([]string) { fmt.Print(strings.Join(os.Environ(), "\n")) },
	"cat":  func(args []string) { fmt.Print(string(must(os.ReadFile(args[0])))) },
	"echo": func([]string) { must(io.Copy(os.Stdout, os.Stdin)) },
	"idle": func([]string) { idle() },
	"alternate": func([]string) {
		for range 100 {
			fmt.Fprint(os.Stdout, "o")
			fmt.Fprint(os.Stderr, "e")
		}
		syscall.Exit(3)
	},
	"abandon": func([]string) {
		spec := play("idle")
		cmd := exec.Command(spec.Path, spec.Args...)
		cmd.Stdout = os.Stdout
		check(cmd.Start())
	},
}

func TestMain(m *testing.M) {
	Init()
	if len(os.Args) > 2 && os.Args[1] == "play" {
		parts[os.Args[2]](os.Args[3:])
		syscall.Exit(0)
	}
	goleak.VerifyTestMain(m)
}

// idle outlasts the tests, so only being killed lets one pass.
func idle() {
	fmt.Println(os.Getpid())
	time.Sleep(15 * time.Minute)
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func play(part string, args ...string) Spec {
	return Spec{Path: must(os.Executable()), Args: append([]string{"play", part}, args...)}
}

type child struct {
	*Process
	out *bufio.Reader
}

func start(t testing.TB, spec Spec) child {
	t.Helper()
	p, err := Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return child{p, bufio.NewReader(p.Stdout)}
}

func readLine(t testing.TB, r *bufio.Reader) string {
	t.Helper()
	line, err := r.ReadString('\n')
	if err != nil {
		t.Fatalf("read %q, then %v", line, err)
	}
	return strings.TrimSpace(line)
}

func readAll(t testing.TB, r io.Reader) string {
	t.Helper()
	all, err := io.ReadAll(r)
	if err != nil {
		t.Fatalf("read %q, then %v", all, err)
	}
	return string(all)
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

var (
	succeeded = Exit{Code: 0, Status: "exit status 0"}
	killed    = Exit{Code: -1, Status: "signal: killed"}
)
