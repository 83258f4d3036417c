package proc

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// forkPause bounds how often a busy build makes the keeper read the table.
const forkPause = 20 * time.Millisecond

func executable() (string, error) { return os.Executable() }

// lineage remembers descendants, because macOS gives orphans to launchd. The
// kernel says that a member forked but not what it made, so each fork prompts
// a look at the process table.
type lineage struct {
	mark  string
	birth uint64 // the keeper's; no member is older
	queue int

	mu    sync.Mutex
	known map[identity]bool
}

func startLineage(cmd *exec.Cmd, mark string) (*lineage, error) {
	self, err := inspect(os.Getpid())
	if err != nil {
		return nil, fmt.Errorf("its keeper cannot see processes: %s", err.Error())
	}
	queue, err := unix.Kqueue()
	if err != nil {
		return nil, fmt.Errorf("its keeper cannot follow forks: %s", err.Error())
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l := &lineage{mark: mark, birth: self.birth, queue: queue}
	go l.followForks()
	return l, nil
}

func (l *lineage) followForks() {
	events := make([]unix.Kevent_t, 64)
	for {
		l.members()
		time.Sleep(forkPause)
		if _, err := unix.Kevent(l.queue, nil, events, nil); err != nil && !errors.Is(err, unix.EINTR) {
			return // the session and the mark still identify members
		}
	}
}

// look finds the members and watches the new ones.
func (l *lineage) look() ([]member, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	self := os.Getpid()
	table, err := processTable()
	if err != nil {
		return nil, err
	}
	members := family(table, func(m member) bool {
		return l.known[m.identity] || m.parent == self || m.session == self ||
			m.birth >= l.birth && m.bears(l.mark)
	})
	known := make(map[identity]bool, len(members))
	for _, m := range members {
		known[m.identity] = true
		if !l.known[m.identity] {
			l.watch(m.pid)
		}
	}
	l.known = known
	return members, nil
}

func (l *lineage) watch(pid int) {
	change := []unix.Kevent_t{{
		Ident:  uint64(pid),
		Filter: unix.EVFILT_PROC,
		Flags:  unix.EV_ADD | unix.EV_CLEAR,
		Fflags: unix.NOTE_FORK | unix.NOTE_EXEC,
	}}
	_, _ = unix.Kevent(l.queue, change, nil, nil) // fails if it has ended
}

// members is empty if the process table cannot be read, which hasStrays does
// not mistake for the end of the tree.
func (l *lineage) members() []member {
	members, _ := l.look()
	return members
}

// hasStrays reports whether a keeper without children still has members.
func (l *lineage) hasStrays() bool {
	members, err := l.look()
	return err != nil || len(living(members)) > 0
}
