package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// programs are those that the scripts can run.
var programs = map[string]func(){"agentrt": main}

func TestMain(m *testing.M) { testscript.Main(m, programs) }

type scriptCommand = func(ts *testscript.TestScript, neg bool, args []string)

// TestCommands runs the scripts in testdata against the real program.
func TestCommands(t *testing.T) {
	params := scriptParams(t)
	for _, pattern := range scriptPatterns {
		matches, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		params.Files = append(params.Files, matches...)
	}
	testscript.Run(t, params)
}

// scriptParams has all that scripts need, except for their files.
func scriptParams(t *testing.T) testscript.Params {
	demo, err := filepath.Abs("../../configs/demo")
	if err != nil {
		t.Fatal(err)
	}
	if signal.Ignored(syscall.SIGHUP) { // the program would inherit that
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	// The plugins are compiled once, and not by each script.
	shared := []string{"AGENTRT_CACHE=" + t.TempDir(), "GORACE=atexit_sleep_ms=0", "DEMO=" + demo, "SOME_KEY=a-key-that-no-server-knows"}
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	shared = append(shared, "BUILD_CACHE="+strings.TrimSpace(string(buildCache)))
	warm := exec.Command("agentrt", "run", filepath.Join(demo, "org.toml"))
	warm.Env = append(append(os.Environ(), shared...), "AGENTRT_HOME="+t.TempDir())
	if out, err := warm.CombinedOutput(); err != nil {
		t.Fatalf("the demo: %v\n%s", err, out)
	}

	commands := map[string]scriptCommand{
		"exits": cmdExits, "json": cmdJSON, "capture": cmdCapture, "refuser": cmdRefuser, "vacant": cmdVacant,
		"weigh": cmdWeigh, "lighter": cmdLighter,
		"start": cmdStart, "await": cmdAwait, "see": cmdSee, "finish": cmdFinish, "crash": cmdCrash,
	}
	maps.Copy(commands, systemCommands)
	states := t.TempDir() // outside the scripts' folders, which are workspaces
	return testscript.Params{
		Cmds: commands,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, shared...), "AGENTRT_HOME="+filepath.Join(states, filepath.Base(env.WorkDir)), "TERM=xterm")
			env.Values[jobsKey{}] = &jobs{env: env.Vars, byName: map[string]*job{}}
			return nil
		},
	}
}

// exits CODE ARG... runs agentrt, and checks its exit code.
func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	checkExit(ts, args[0], ts.Exec("agentrt", args[1:]...))
}

func checkExit(ts *testscript.TestScript, want string, err error) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != want {
		ts.Fatalf("the exit code is %d (%v), want %s", code, err, want)
	}
}

// json PATH VALUE checks that stdout is lines of JSON, and what they hold at a gjson path.
func cmdJSON(ts *testscript.TestScript, _ bool, args []string) {
	out := ts.ReadFile("stdout")
	for line := range strings.Lines(out) {
		if !gjson.Valid(line) {
			ts.Fatalf("not JSON: %s", line)
		}
	}
	if got := cmp.Or(gjson.Get(out, args[0]).Raw, "absent"); got != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

// capture VARIABLE REGEXP sets a variable to the group that matches in stdout.
func cmdCapture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("stdout has no %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// refuser FILE puts in place of the file's $URL a server that refuses every key.
func cmdRefuser(ts *testscript.TestScript, _ bool, args []string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error":{"message":"Bad key \u001b[2J%s","code":"invalid_api_key"}}`, r.Header.Get("Authorization"))
	}))
	ts.Defer(server.Close)
	fillURL(ts, args[0], server.URL)
}

// vacant FILE puts in place of the file's $URL a port at which nothing listens.
func cmdVacant(ts *testscript.TestScript, _ bool, args []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	defer listener.Close()
	// The near end of a connection keeps its port from others, and accepts nothing.
	conn, err := net.Dial("tcp", listener.Addr().String())
	ts.Check(err)
	far, err := listener.Accept()
	ts.Check(err)
	ts.Defer(func() { _ = errors.Join(conn.Close(), far.Close()) })
	fillURL(ts, args[0], "http://"+conn.LocalAddr().String())
}

func fillURL(ts *testscript.TestScript, file, url string) {
	ts.Check(os.WriteFile(ts.MkAbs(file), []byte(strings.ReplaceAll(ts.ReadFile(file), "$URL", url)), 0o600))
}
