//go:build unix

package realcli

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// withMicromamba puts a script in micromamba's place. It finds the prefix in
// $prefix, and may write to the returned log at $log.
func withMicromamba(t *testing.T, script string) (cache, log string) {
	cache, bin := t.TempDir(), t.TempDir()
	log = filepath.Join(bin, "log")
	script = "#!/bin/sh\nuntil [ $1 = --prefix ]; do shift; done\nprefix=$2 log='" + log + "'\n" + script
	if err := os.WriteFile(filepath.Join(bin, "micromamba"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	t.Setenv(cacheVariable, cache)
	t.Setenv(stageVariable, "")
	return cache, log
}

func TestInstallsOnceAndShowsTheInstallerNoHomeOrKey(t *testing.T) {
	cache, log := withMicromamba(t, `mkdir -p "$prefix/bin"; : >"$prefix/bin/node"; echo "$HOME,$VENDOR_API_KEY,$https_proxy" >>"$log"`)
	t.Setenv("VENDOR_API_KEY", "sk-stray")
	t.Setenv("https_proxy", "the-proxy")

	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			if path, err := install(t.Context()); err != nil || path != cache+"/node-24/bin:/usr/bin:/bin" {
				t.Errorf("got %q, %v", path, err)
			}
		})
	}
	callers.Wait()
	if got, err := os.ReadFile(log); string(got) != cache+"/node-24/home,,the-proxy\n" {
		t.Errorf("the installer saw %q, %v", got, err)
	}
}

func TestBrokenInstallationIsNeverTakenForWhole(t *testing.T) {
	withMicromamba(t, `mkdir -p "$prefix/bin"; : >"$prefix/bin/node"; echo the download broke off; exit 1`)
	for range 2 {
		if _, err := install(t.Context()); err == nil || !strings.Contains(err.Error(), "the download broke off") {
			t.Errorf("got %v", err)
		}
	}
}

func TestUnknownProgramListsThePinnedOnes(t *testing.T) {
	if _, err := install(t.Context(), "clod"); err == nil || !strings.Contains(err.Error(), "claude, codex") {
		t.Errorf("got %v", err)
	}
}
