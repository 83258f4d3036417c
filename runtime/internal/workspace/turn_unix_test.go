//go:build unix

package workspace

import (
	"context"
	"errors"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

func TestNothingBeginsBesideWhatAnEarlierHostStarted(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{"a": "1"}, config.Workspace{}).begin()
	p.start("ann", "", nil)
	p.reopen()
	run := home.Run(t.TempDir())
	folder, err := OpenFolder(config.Workspace{Check: "true"}, run, t.TempDir())
	must(t, err)
	impatient, cancel := context.WithCancel(t.Context())
	cancel()

	for lock, begin := range map[string]func(context.Context) error{
		p.dir.TreeLock("ann"): func(ctx context.Context) error { return p.Prepare(ctx, p.terms, "ann") },
		run.TreeLock(""):      func(ctx context.Context) error { return folder.Check(ctx, Terms{}) },
	} {
		left, err := proc.Start(proc.Spec{Path: "cat", Lock: lock})
		must(t, err)
		err = begin(impatient)
		if left.Close(); !errors.Is(err, context.Canceled) {
			t.Fatalf("beside the holder of %s it gave %v", lock, err)
		}
		contains(t, err.Error(), "wait for the processes")
		must(t, begin(t.Context()))
	}
}
