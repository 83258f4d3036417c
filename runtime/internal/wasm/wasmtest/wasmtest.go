// Package wasmtest builds real plugins for tests.
package wasmtest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// built maps a package to the function that builds it once.
var built sync.Map

// Build compiles the plugin in a folder, once for each test process. The source
// is named after the folder.
func Build(t testing.TB, pkgDir string) wasm.Source {
	t.Helper()
	dir, err := filepath.Abs(pkgDir)
	if err != nil {
		t.Fatal(err)
	}
	return buildOnce(t, dir, dir)
}

// Unruly is a plugin of CLI runners that report Ready when opened. On a prompt,
// each but "echo" does what it is named for:
//
//	echo     takes a turn in which it says the prompt back
//	panic    panics with the prompt's text
//	spin     loops for ever
//	hog      allocates without end
//	exit     exits with status 3
//	block    waits for a channel that nobody writes to
//	flood    returns 70,000 actions
//	garbage  returns an action without a type
//	unknown  returns the action "teleport" with id 7, and says why it was refused
//	probe    sleeps for a day, then says what it can see of the world
//	count    says how many prompts its instance has had, in all its sessions
//	grow     holds on to 40 MiB, then counts
func Unruly(t testing.TB) wasm.Source {
	t.Helper()
	return buildOnce(t, startDir, "github.com/agentrt/agentrt/runtime/internal/wasm/wasmtest/testdata/unruly")
}

// CacheDir is a compile cache that all test processes share, so that a module is
// compiled once and not by each of them under the race detector.
func CacheDir(t testing.TB) string {
	t.Helper()
	if errUserCache != nil {
		return t.TempDir()
	}
	return filepath.Join(userCache, "agentrt-test", "wasm")
}

// NewHost returns a host on [CacheDir] that is closed when the test ends.
func NewHost(t testing.TB) *wasm.Host {
	t.Helper()
	host := wasm.NewHost(CacheDir(t))
	t.Cleanup(host.Close)
	return host
}

// These are read before any test can move the home or working folder.
var (
	userCache, errUserCache = os.UserCacheDir()
	startDir, _             = os.Getwd()
	startEnv                = os.Environ()
)

func buildOnce(t testing.TB, dir, pkg string) wasm.Source {
	t.Helper()
	once, _ := built.LoadOrStore(pkg, sync.OnceValues(func() (wasm.Source, error) {
		return build(dir, pkg, filepath.Join(t.TempDir(), "plugin.wasm"))
	}))
	source, err := once.(func() (wasm.Source, error))()
	if err != nil {
		t.Fatalf("building the plugin %s: %v", pkg, err)
	}
	return source
}

func build(dir, pkg, out string) (wasm.Source, error) {
	// Without paths or a build id, every checkout makes the same bytes and shares the cache.
	_, err := goTool(dir, "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", out, pkg)
	if err != nil {
		return wasm.Source{}, err
	}
	if err := watchSources(dir, pkg); err != nil {
		return wasm.Source{}, err
	}
	binary, err := os.ReadFile(out)
	return wasm.Source{
		Name:   filepath.Base(pkg),
		Digest: wasm.Digest(binary),
		Bytes:  func() ([]byte, error) { return binary, nil },
	}, err
}

// watchSources reads the plugin's folders, because go test reuses a result until
// something that the test process itself has opened changes.
func watchSources(dir, pkg string) error {
	folders, err := goTool(dir, "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}", pkg)
	if err != nil {
		return err
	}
	for folder := range strings.Lines(folders) {
		if _, err := os.ReadDir(strings.TrimSpace(folder)); err != nil {
			return err
		}
	}
	return nil
}

func goTool(dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(append(cmd.Env, startEnv...), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOFLAGS=")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return string(out), nil
}
