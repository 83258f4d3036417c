package realcli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"testing"
)

// stageVariable tells a re-executed test binary how far its isolation has come.
const stageVariable = "AGENTRT_TEST_ISOLATION"

const (
	entering = "entering"
	isolated = "isolated"
)

// Isolate runs a package's tests in place of m.Run, and returns the exit code.
// It installs the selected CLIs, then runs the test binary again with a scratch
// HOME, none of the user's variables and, on Linux, no network but loopback.
// There PATH holds those CLIs, asc, the user's [servers], and Go, which can still build this module.
//
// A TestMain that also serves as a keeper must see to that first.
func Isolate(m *testing.M) int {
	var err error
	switch os.Getenv(stageVariable) {
	case isolated:
		return m.Run()
	case entering:
		err = enter()
	default:
		err = rerun()
	}
	if exit, ok := err.(*exec.ExitError); ok && exit.Exited() { //nolint:errorlint // Only the tests' own exit comes unwrapped.
		return exit.ExitCode()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "isolate the tests:", err)
		return 1
	}
	return 0
}

func rerun() error {
	// An interrupt reaches the whole process group. Outlive it, to clean up.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	self, err := os.Executable()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "real")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	home, tmp, bin := filepath.Join(scratch, "home"), filepath.Join(scratch, "tmp"), filepath.Join(scratch, "bin")
	if err := errors.Join(os.Mkdir(home, 0o700), os.Mkdir(tmp, 0o700), linkServers(bin)); err != nil {
		return err
	}
	env, err := environment(ctx, bin)
	if err != nil {
		return err
	}

	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Env = slices.Concat(env, []string{"HOME=" + home, "TMPDIR=" + tmp})
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return runOffline(cmd)
}

// servers are the programs that tests take from the user's PATH.
var servers = []string{"nats-server", "docker-registry"}

// linkServers makes a folder with those that are installed. A test that lacks one says so.
func linkServers(bin string) error {
	err := os.Mkdir(bin, 0o700)
	for _, name := range servers {
		if path, missing := exec.LookPath(name); missing == nil {
			err = errors.Join(err, os.Symlink(path, filepath.Join(bin, name)))
		}
	}
	return err
}

// environment fetches all that the tests need from the network, and returns
// the variables by which they find it.
func environment(ctx context.Context, bin string) ([]string, error) {
	selected := slices.DeleteFunc(pinnedNames(), func(name string) bool { return !Selected(name) })
	path, err := install(ctx, append(selected, asc.name)...)
	if err != nil {
		return nil, err
	}
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	if out, err := exec.CommandContext(ctx, "go", "mod", "download").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go mod download: %w\n%s", err, out)
	}
	out, err := exec.CommandContext(ctx, "go", "env", "-json", "GOROOT", "GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	var goEnv map[string]string
	if err := json.Unmarshal(out, &goEnv); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	env := []string{
		"PATH=" + pathOf(filepath.Join(goEnv["GOROOT"], "bin"), bin, path),
		"GOPROXY=off",
		"GOTOOLCHAIN=local",
		cacheVariable + "=" + cache,
		runnersVariable + "=" + os.Getenv(runnersVariable),
	}
	for name, value := range goEnv {
		env = append(env, name+"="+value)
	}
	return env, nil
}
