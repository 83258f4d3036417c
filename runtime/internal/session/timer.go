package session

import (
	"time"

	"github.com/agentrt/agentrt/hostabi"
)

// The ids of the host's own timers. A plugin's are positive.
const (
	closeTimer = -1 - iota
	interruptTimer
)

func (s *Session) setTimer(a hostabi.SetTimer) error {
	// The floor keeps a plugin from spinning on timers.
	const shortestMS, longestMS = 10, 24 * 60 * 60 * 1000
	if err := checkNew(s, s.timers, a.ID, maxTimers); err != nil {
		return err
	}
	wait := time.Duration(min(max(a.AfterMS, shortestMS), longestMS)) * time.Millisecond
	s.after(a.ID, wait, func() { s.send(hostabi.Timer{ID: a.ID}) })
	return nil
}

// after runs f on the session's goroutine, unless the timer is stopped first.
func (s *Session) after(id int, wait time.Duration, f func()) {
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		s.inbox.post(func() {
			if s.timers[id] == timer {
				delete(s.timers, id)
				f()
			}
		})
	})
	s.timers[id] = timer
}

func (s *Session) stopTimer(id int) {
	if timer := s.timers[id]; timer != nil {
		timer.Stop()
		delete(s.timers, id)
	}
}
