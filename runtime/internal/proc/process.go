package proc

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/network"
)

// sweepLimit bounds the host's attempt to end a tree that lost its keeper.
const sweepLimit = 5 * time.Second

// Spec describes a child.
type Spec struct {
	// Path is the program. A bare name is looked up in the PATH of Env, or in
	// the host's if Env has none. A relative path starts at Dir.
	Path string
	// Args follow the program's name, and do not include it.
	Args []string
	// Env is the child's environment, in which the last value of a name wins.
	// Nothing is inherited, even if it is nil: see [Environ]. A proxy in it gets
	// [network.SpellProxies]. On Unix the keeper adds AGENTRT_TREE, by which strays
	// are recognised.
	Env []string
	// Dir is the working folder; the host's if empty.
	Dir string
	// Lock, if set, names a file that stays locked until the tree is gone: see
	// [AwaitGone]. Trees may share one. It and its folder are created.
	Lock string
	// MergeStderr sends stderr to Stdout, in the order in which the two were
	// written, and leaves Stderr empty.
	MergeStderr bool
	// Expendable, from 0 to 1000, is how much sooner than the host Linux kills
	// a process of the tree when memory runs out: it is added to the host's
	// oom_score_adj. Other systems have no such order.
	Expendable int
	// Sandbox confines the tree, and not its keeper. With nil nothing does. Where
	// [SystemWall] has none, a child that is given one does not start.
	Sandbox *Sandbox
}

// Values of [Spec.Expendable]. The kernel adds a process's share of all memory,
// in thousandths, so the order holds unless sizes differ by nearly half of it.
const (
	ExpendableLead   = 450
	ExpendableWorker = 900
)

// Exit is how the child, the first process of a tree, ended. If the keeper died first, Status
// says so, and the host has ended every process that it could still prove to be part of the tree.
type Exit struct {
	Code   int    // -1 after a signal, or if the keeper was lost
	Status string // such as "exit status 1" or "signal: killed"
}

// Process is a running tree. Its methods are safe for concurrent use.
type Process struct {
	// Stdin is closed for the caller once the tree is gone.
	Stdin io.WriteCloser
	// Stdout and Stderr reach EOF when the tree is gone, at the latest, and
	// keep what is unread past Wait. Reading to EOF or closing releases them.
	// A child blocks on a stream that nobody reads.
	Stdout, Stderr io.ReadCloser

	pid     int
	pipes   *pipes
	keeper  *exec.Cmd
	backup  *backup
	reports *gob.Decoder

	stop, kill sync.Once
	gone       chan struct{}
	exit       Exit
}

// Start runs a child under a new keeper. If the program or folder cannot be
// used, the error matches [io/fs.ErrNotExist] or [io/fs.ErrPermission] where
// one applies, and nothing is left running.
func Start(spec Spec) (*Process, error) {
	if !Initialized() {
		return nil, fmt.Errorf("start %s: this program cannot act as a keeper\n  call Init first in main, or in TestMain", spec.Path)
	}
	spec.Env = network.SpellProxies(spec.Env)
	mark, err := newMark(spec.Lock)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", spec.Path, err)
	}
	p, err := startKeeper(spec, mark)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", spec.Path, err)
	}

	var answer started
	err = gob.NewEncoder(p.pipes.orders).Encode(assignment{Spec: spec, Mark: mark, HostPath: os.Getenv("PATH")})
	if err == nil {
		err = p.reports.Decode(&answer)
	}
	go p.watch()
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("start %s: %s", spec.Path, p.exit.Status)
	}
	if answer.Failure != nil {
		p.Close()
		return nil, fmt.Errorf("start %s: %w", spec.Path, answer.Failure)
	}
	p.pid = answer.Pid
	return p, nil
}

// startKeeper leaves a keeper waiting for its assignment. That travels over a
// pipe because arguments and environments are visible to other processes.
func startKeeper(spec Spec, mark string) (*Process, error) {
	pipes, err := openPipes(spec)
	if err != nil {
		return nil, err
	}
	keeper, backup, err := spawnKeeper(pipes.keeperFiles(), mark)
	pipes.closeKeeperEnds()
	if err != nil {
		pipes.closeControl()
		closeFiles(pipes.stdout, pipes.stderr)
		// The cause is not wrapped: a caller would take it for the child's.
		return nil, errors.New("cannot run its keeper: " + err.Error())
	}
	return &Process{
		Stdin:   pipes.stdin,
		Stdout:  newOutput(pipes.stdout),
		Stderr:  newOutput(pipes.stderr),
		pipes:   pipes,
		keeper:  keeper,
		backup:  backup,
		reports: gob.NewDecoder(pipes.reports),
		gone:    make(chan struct{}),
	}, nil
}

// watch waits for the keeper's last report, and does its job if none comes.
func (p *Process) watch() {
	var last ended
	lost := p.reports.Decode(&last) != nil
	var sweepErr error
	if lost {
		// Before the keeper is reaped, while its pid can mean nothing else.
		sweepErr = p.backup.endTree()
	}
	waitErr := p.keeper.Wait()
	p.backup.close()

	p.exit = last.Exit
	if lost {
		p.exit = keeperLost(waitErr, sweepErr)
	}
	p.pipes.closeControl()
	stopWaiting(p.pipes.stdout, p.pipes.stderr)
	close(p.gone)
}

func keeperLost(waitErr, sweepErr error) Exit {
	status := "its keeper ended without a report"
	if waitErr != nil {
		status = fmt.Sprintf("its keeper died (%v)", waitErr)
	}
	if sweepErr != nil {
		status += fmt.Sprintf(", and processes may be left: %v", sweepErr)
	}
	return Exit{Code: -1, Status: status}
}

// Pid is the child's process id, for display. It may be reused as soon as the
// child has exited, so it must not be signalled.
func (p *Process) Pid() int { return p.pid }

// Wait returns once the whole tree is gone. What the child leaves behind when
// it exits is ended within a second, unless Stop has granted it longer. Wait
// outlasts a process that cannot be killed, such as one that became root.
func (p *Process) Wait() Exit {
	<-p.gone
	return p.exit
}

// Stop asks the tree to end (SIGTERM; Ctrl-Break on Windows) and kills what is
// left after five seconds. It does not block.
func (p *Process) Stop() { p.stop.Do(func() { p.send(orderStop) }) }

// Kill ends the tree at once. It does not block.
func (p *Process) Kill() { p.kill.Do(func() { p.send(orderKill) }) }

// Close kills the tree if it still runs, waits for it, and discards unread
// output.
func (p *Process) Close() {
	p.Kill()
	p.Wait()
	closeFiles(p.pipes.stdout, p.pipes.stderr)
}

func (p *Process) send(o order) {
	// The write fails only if the keeper has exited, which watch deals with.
	if _, err := p.pipes.orders.Write([]byte{byte(o)}); err == nil {
		p.backup.wakeKeeper()
	}
}

// Gone reports whether [Process.Wait] would return at once.
func (p *Process) Gone() bool {
	select {
	case <-p.gone:
		return true
	default:
		return false
	}
}
