//go:build unix

package proc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"
)

// identity names one process for good, which a pid alone does not.
type identity struct {
	pid   int
	birth uint64
}

// member is a row of the system's process table.
type member struct {
	identity
	parent, group, session int
	zombie                 bool
	forked                 bool // it still runs its parent's program; known on Linux only
}

// signal does nothing if the process has ended, whoever has its pid now. On
// Linux the handle is a pidfd, which leaves no gap between check and signal.
func (id identity) signal(sig syscall.Signal) {
	handle, err := os.FindProcess(id.pid)
	if err != nil {
		return
	}
	defer handle.Release() //nolint:errcheck // It cannot fail on Unix.
	if now, err := inspect(id.pid); err == nil && now.identity == id {
		_ = handle.Signal(sig) // callers judge by who is still there
	}
}

// bears reports whether the process started with a mark that has this prefix.
func (m member) bears(mark string) bool {
	entry := []byte(markVariable + "=" + mark)
	for v := range bytes.SplitSeq(startingEnv(m.pid), []byte{0}) {
		if bytes.HasPrefix(v, entry) {
			return true
		}
	}
	return false
}

// family returns the roots in table and their descendants, but never the
// calling process.
func family(table []member, isRoot func(member) bool) []member {
	self := os.Getpid()
	var found []member
	children := make(map[int][]member)
	for _, m := range table {
		switch {
		case m.pid == self:
		case isRoot(m):
			found = append(found, m)
		default:
			children[m.parent] = append(children[m.parent], m)
		}
	}
	for i := 0; i < len(found); i++ {
		for _, child := range children[found[i].pid] {
			// The table is not read in one instant. A child older than its
			// parent belonged to an earlier owner of that pid.
			if child.birth >= found[i].birth {
				found = append(found, child)
			}
		}
	}
	return found
}

func living(members []member) []member {
	return slices.DeleteFunc(members, func(m member) bool { return m.zombie })
}

// sweep kills the roots and their descendants until none is left.
func sweep(ctx context.Context, isRoot func(member) bool) error {
	seen := make(map[identity]bool) // killing a parent hides the descent
	var left []member
	emptyLooks := 0 // one is no proof: a process in mid-exec shows no environment
	err := poll(ctx, func() (bool, error) {
		table, err := processTable()
		if err != nil {
			return false, err
		}
		left = living(family(table, func(m member) bool { return seen[m.identity] || isRoot(m) }))
		for _, m := range left {
			seen[m.identity] = true
			m.signal(syscall.SIGKILL)
		}
		if emptyLooks++; len(left) > 0 {
			emptyLooks = 0
		}
		return emptyLooks == 2, nil
	})
	if err != nil && len(left) > 0 {
		return fmt.Errorf("process %d does not end: %w", left[0].pid, err)
	}
	return err
}
