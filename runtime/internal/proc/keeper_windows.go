package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// spawnKeeper starts a keeper with a hidden console of its own. Its arguments
// are the numbers of the handles that it inherits.
func spawnKeeper(files []*os.File, _ string) (*exec.Cmd, *backup, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	attr := &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	cmd := &exec.Cmd{Path: self, Args: []string{os.Args[0], keeperFlag}, Env: keeperEnv, SysProcAttr: attr}
	defer func() {
		for _, handle := range attr.AdditionalInheritedHandles {
			_ = syscall.CloseHandle(handle)
		}
	}()
	for _, f := range files {
		var handle windows.Handle
		host := windows.CurrentProcess()
		if err := windows.DuplicateHandle(host, windows.Handle(f.Fd()), host, &handle, 0, true, windows.DUPLICATE_SAME_ACCESS); err != nil {
			return nil, nil, os.NewSyscallError("DuplicateHandle", err)
		}
		attr.AdditionalInheritedHandles = append(attr.AdditionalInheritedHandles, syscall.Handle(handle))
		cmd.Args = append(cmd.Args, strconv.FormatUint(uint64(handle), 10))
	}

	// This job must not die with the host, or the keeper would let go of the
	// lock before its tree is gone.
	job, err := newJob(0)
	if err != nil {
		return nil, nil, err
	}
	if err = cmd.Start(); err == nil {
		if err = job.add(cmd.Process); err != nil {
			err = errors.Join(err, cmd.Process.Kill(), cmd.Wait())
		}
	}
	if err != nil {
		job.close()
		return nil, nil, err
	}
	return cmd, &backup{job}, nil
}

// inheritedFiles returns the keeper's pipes. The lock, if there is one, stays
// a bare handle, which only the keeper's exit closes.
func inheritedFiles() ([]*os.File, error) {
	numbers := os.Args[2:]
	if len(numbers) < fileLock {
		return nil, errors.New("it was given no pipes to a host")
	}
	files := make([]*os.File, fileLock)
	for i := range files {
		handle, err := strconv.ParseUint(numbers[i], 10, 0)
		if err != nil {
			return nil, fmt.Errorf("%q is not a pipe to a host", numbers[i])
		}
		files[i] = os.NewFile(uintptr(handle), "host")
	}
	return files, nil
}

// backup is the host's own hold on a tree, for when its keeper fails: an outer
// job around both.
type backup struct{ job job }

// wakeKeeper has nothing to do: no signal suspends a process here.
func (*backup) wakeKeeper() {}

func (b *backup) endTree() error {
	if err := b.job.kill(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), sweepLimit)
	defer cancel()
	return poll(ctx, b.job.empty)
}

func (b *backup) close() { b.job.close() }
