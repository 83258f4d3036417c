package proc

import (
	"os"
	"time"
)

const (
	// stopGrace is the time that Stop leaves between asking and killing.
	stopGrace = 5 * time.Second
	// briefGrace replaces it when the host or the child is gone: enough to
	// remove a lock file, and nobody is kept waiting.
	briefGrace = 500 * time.Millisecond
	// linger lets the child's last helpers finish unasked, like the tee in
	// `make > >(tee log)`.
	linger = 100 * time.Millisecond

	firstPoll = 2 * time.Millisecond
	lastPoll  = 100 * time.Millisecond
)

// phase is how far the end of a tree has come. It only advances.
type phase int

const (
	running   phase = iota
	lingering       // the child has exited, and others have not
	stopping        // all were asked to end
	killing
)

type supervisor struct {
	tree     *tree
	phase    phase
	deadline time.Time // of lingering or stopping
	poll     time.Duration
}

// supervise returns when the tree is gone. It sets no timer while the child
// runs undisturbed.
func supervise(t *tree, orders <-chan order, signals <-chan os.Signal) Exit {
	s := supervisor{tree: t}
	for {
		s.advance()
		exit, gone := t.collect()
		if gone {
			return *exit
		}
		if exit != nil && s.phase == running {
			s.enter(lingering, linger)
		}

		select {
		case <-t.changed:
		case <-s.nextLook():
		case <-signals:
			s.stop(stopGrace)
		case o, hostAlive := <-orders:
			switch {
			case !hostAlive:
				orders = nil
				s.stop(briefGrace)
			case o == orderStop:
				s.stop(stopGrace)
			default:
				s.enter(killing, 0)
			}
		}
	}
}

func (s *supervisor) enter(p phase, lasting time.Duration) {
	s.phase, s.deadline, s.poll = p, time.Now().Add(lasting), firstPoll
}

// stop asks the tree to end, once. A later call can only shorten the grace.
func (s *supervisor) stop(grace time.Duration) {
	switch {
	case s.phase < stopping:
		s.tree.terminate()
		s.enter(stopping, grace)
	case s.phase == stopping && grace < time.Until(s.deadline):
		s.enter(stopping, grace)
	}
}

func (s *supervisor) advance() {
	due := !time.Now().Before(s.deadline)
	switch {
	case s.phase == lingering && due:
		s.stop(briefGrace)
	case s.phase == stopping && due:
		s.enter(killing, 0)
	}
	if s.phase == killing {
		s.tree.kill() // every time round, for a member may just have forked
	}
}

func (s *supervisor) nextLook() <-chan time.Time {
	if s.phase == running {
		return nil
	}
	wait := s.poll
	s.poll = min(2*s.poll, lastPoll)
	if s.phase != killing {
		wait = min(wait, time.Until(s.deadline))
	}
	return time.After(wait)
}
