//go:build unix

package proc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// firstFile is the descriptor of the first of a command's ExtraFiles.
const firstFile = 3

// spawnKeeper starts a keeper in a session of its own, which has no terminal.
func spawnKeeper(files []*os.File, mark string) (*exec.Cmd, *backup, error) {
	self, err := executable()
	if err != nil {
		return nil, nil, err
	}
	cmd := &exec.Cmd{
		Path:        self,
		Args:        []string{os.Args[0], keeperFlag},
		Env:         keeperEnv,
		ExtraFiles:  files,
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	return cmd, &backup{keeper: cmd.Process, mark: mark}, nil
}

// inheritedFiles returns the keeper's pipes. The lock, if there is one, stays
// a bare descriptor, which only the keeper's exit closes.
func inheritedFiles() ([]*os.File, error) {
	if err := withholdDescriptors(); err != nil {
		return nil, err
	}
	files := make([]*os.File, fileLock)
	for i := range files {
		var stat unix.Stat_t
		if err := unix.Fstat(firstFile+i, &stat); err != nil || stat.Mode&unix.S_IFMT != unix.S_IFIFO {
			return nil, fmt.Errorf("descriptor %d is not a pipe to a host", firstFile+i)
		}
		files[i] = os.NewFile(uintptr(firstFile+i), "host")
	}
	return files, nil
}

// withholdDescriptors keeps from the child the keeper's own descriptors, and
// any that the host's launcher left open, which may be a terminal.
func withholdDescriptors() error {
	dir, err := os.Open(descriptorFolder)
	if err != nil {
		return err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	for _, name := range names {
		if fd, err := strconv.Atoi(name); err == nil && fd >= firstFile {
			unix.CloseOnExec(fd)
		}
	}
	return err
}

// backup is the host's own hold on a tree, for when its keeper fails.
type backup struct {
	keeper *os.Process
	mark   string
}

// wakeKeeper lets a keeper that was suspended read its orders.
func (b *backup) wakeKeeper() {
	_ = b.keeper.Signal(unix.SIGCONT) // fails only if it has exited
}

// endTree kills what is in the keeper's session, bears its mark, or descends
// from either. The keeper must not have been reaped.
func (b *backup) endTree() error {
	ctx, cancel := context.WithTimeout(context.Background(), sweepLimit)
	defer cancel()
	return sweep(ctx, func(m member) bool {
		return m.session == b.keeper.Pid || m.bears(b.mark)
	})
}

func (*backup) close() {}
