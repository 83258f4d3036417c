package realcli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

var systemPath = []string{"/usr/bin", "/bin"}

// Path returns a PATH that holds the named CLIs, the pinned Node and the
// system's own tools. It installs what is missing, which after [Isolate] is
// too late: there a test may name only what [Selected] agrees to.
func Path(t testing.TB, names ...string) string {
	t.Helper()
	path, err := install(t.Context(), names...)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// install is [Path] for a caller without a test. Several processes may call
// it at once.
func install(ctx context.Context, names ...string) (path string, err error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	programs := []program{node}
	for _, name := range names {
		p, err := find(name)
		if err != nil {
			return "", err
		}
		programs = append(programs, p)
	}
	var dirs []string
	for _, p := range programs {
		if err := p.ensure(ctx, cache); err != nil {
			return "", fmt.Errorf("install %s %s: %w", p.pkg, p.version, err)
		}
		dirs = append(dirs, filepath.Dir(p.link(cache)))
	}
	return pathOf(append(dirs, systemPath...)...), nil
}

func pathOf(dirs ...string) string { return strings.Join(dirs, string(os.PathListSeparator)) }

func cacheDir() (string, error) {
	if dir := os.Getenv(cacheVariable); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; set %s to a folder for the programs", err, cacheVariable)
	}
	return filepath.Join(dir, "agentrt-test", "programs"), nil
}

func (p program) dir(cache string) string    { return filepath.Join(cache, p.name+"-"+p.version) }
func (p program) prefix(cache string) string { return filepath.Join(p.dir(cache), "prefix") }

// link is alone in its folder, so that a PATH gains nothing else with it. It
// is made last, and so marks a finished installation.
func (p program) link(cache string) string { return filepath.Join(p.dir(cache), "bin", p.name) }

func (p program) installed(cache string) bool {
	_, err := os.Stat(p.link(cache))
	return err == nil
}

func (p program) ensure(ctx context.Context, cache string) (err error) {
	if p.installed(cache) {
		return nil
	}
	if os.Getenv(stageVariable) != "" {
		return fmt.Errorf("the tests are already cut off from the network; add %s to %s", p.name, runnersVariable)
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return err
	}
	lock := flock.New(p.dir(cache) + ".lock")
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if p.installed(cache) {
		return nil
	}
	return p.install(ctx, cache)
}

func (p program) install(ctx context.Context, cache string) (err error) {
	fmt.Fprintf(os.Stderr, "installing %s %s into %s\n", p.pkg, p.version, p.dir(cache))
	if err := os.RemoveAll(p.dir(cache)); err != nil {
		return err
	}
	home := filepath.Join(p.dir(cache), "home")
	for _, dir := range []string{home, filepath.Dir(p.link(cache))} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()

	cmd := p.installer(ctx, cache)
	cmd.Dir = home
	cmd.Env = append(cmd.Env, "HOME="+home)
	if out, err := cmd.CombinedOutput(); errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w; install micromamba and try again", err)
	} else if err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	target := filepath.Join(p.prefix(cache), "bin", p.name)
	if _, err := os.Stat(target); err != nil {
		return fmt.Errorf("the package lacks its program: %w", err)
	}
	return os.Symlink(target, p.link(cache))
}
