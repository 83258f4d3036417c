//go:build real

package store

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

const smallDiskVar = "STORE_TEST_SMALL_DISK"

// onSmallDisk runs the test again in a mount namespace of its own, where f gets
// the root of an 80 MiB filesystem.
func onSmallDisk(t *testing.T, f func(root string)) {
	if root := os.Getenv(smallDiskVar); root != "" {
		must(t, syscall.Mount("tmpfs", root, "tmpfs", 0, "size=80m"))
		f(root)
		return
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), smallDiskVar+"="+t.TempDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	if os.Getuid() != 0 {
		cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestFillingTheDiskPausesThenRefusesThenRecovers(t *testing.T) {
	onSmallDisk(t, func(root string) {
		s := openStore(t, filepath.Join(root, "store"))
		must(t, s.Commit(stepBatch(1)))
		wantError(t, s.Commit(Batch{Run: "r", Events: events(stepEvents, 1, 70<<20)}), ErrDiskFull, s.dir)

		bulk := Batch{Run: "bulk", Events: events(0, 1, txnLimit/2)}
		for {
			free, needed, err := s.Room()
			must(t, err)
			if free < needed {
				break
			}
			must(t, s.Commit(bulk))
		}
		must(t, s.Commit(stepBatch(2)))

		var err error
		for err == nil {
			err = s.Commit(bulk)
		}
		wantError(t, err, ErrDiskFull, s.dir, "free some space")
		wantError(t, s.SaveCheckpoint("r", 1, 1, make([]byte, 16<<20)), ErrDiskFull)

		s = reopen(t, s)
		must(t, s.DeleteRuns("bulk"))
		must(t, s.Commit(stepBatch(3)))
		if steps, err := checkSteps(t, s); steps != 3 || err != nil {
			t.Fatalf("got %d steps, %v, want 3", steps, err)
		}
	})
}

func TestDiskFilledByAnotherProgramLosesNothing(t *testing.T) {
	onSmallDisk(t, func(root string) {
		s := openStore(t, filepath.Join(root, "store"))
		must(t, s.Commit(stepBatch(1)))
		filler := filepath.Join(root, "filler")
		wantError(t, os.WriteFile(filler, make([]byte, 80<<20), 0o600), syscall.ENOSPC)

		wantError(t, s.Commit(stepBatch(2)), ErrDiskFull)
		wantError(t, s.SaveCheckpoint("r", 1, 1, nil), ErrDiskFull)
		wantEvents(t, s, "r", 0, stepBatch(1).Events)
		must(t, s.Close())
		for _, dir := range []string{s.dir, filepath.Join(root, "new")} {
			_, err := Open(dir)
			wantError(t, err, ErrDiskFull, dir)
		}

		must(t, os.Remove(filler))
		s = openStore(t, s.dir)
		must(t, s.Commit(stepBatch(2)))
		if steps, err := checkSteps(t, s); steps != 2 || err != nil {
			t.Fatalf("got %d steps, %v, want 2", steps, err)
		}
	})
}
