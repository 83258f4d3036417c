package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestAwaitGoneWaitsForEveryTreeOfALock(t *testing.T) {
	spec := play("idle")
	spec.Lock = filepath.Join(t.TempDir(), "new folder", "lock")
	check(AwaitGone(t.Context(), spec.Lock))

	first, second := start(t, spec), start(t, spec)
	first.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 2*lastPoll)
	defer cancel()
	if err := AwaitGone(ctx, spec.Lock); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("with a tree running, got %v", err)
	}
	second.Stop()
	check(AwaitGone(t.Context(), spec.Lock))
	readAll(t, second.Stdout)
}

// To a record of pids, a stranger with the old tree's pid looks like the tree.
func TestAwaitGoneNeitherAwaitsNorHarmsAStranger(t *testing.T) {
	dir := t.TempDir()
	spec := play("echo")
	spec.Lock = filepath.Join(dir, "other")
	stranger := start(t, spec)

	spec.Lock = filepath.Join(dir, "lock")
	start(t, spec).Close()
	check(os.WriteFile(spec.Lock, fmt.Append(nil, stranger.Pid()), 0o600))
	check(AwaitGone(t.Context(), spec.Lock))

	stranger.Stdin.Close()
	equal(t, stranger.Wait(), succeeded)
}

func TestUnusableLockIsAnError(t *testing.T) {
	spec := play("idle")
	spec.Lock = filepath.Join(spec.Path, "under a file")
	if _, err := Start(spec); err == nil {
		t.Error("started without its lock")
	}
}
