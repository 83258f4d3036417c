package endpoint

import "github.com/agentrt/agentrt/hostabi"

// lingerMS is how long a response may stay open after its end marker.
const lingerMS = 1000

// A linger lets a response end by itself after its end marker, since to cancel
// it costs the connection, and the next call a handshake.
type linger struct {
	// request is the one that is still open, if any.
	request int
	// timer was set for the request timed. A timer cannot be stopped and the host
	// allows only so many, so there is one at a time.
	timer, timed int
}

func (s *session) lingerOn(request int) {
	s.stopLingering()
	s.linger.request = request
	s.timeLinger()
}

func (s *session) timeLinger() {
	if l := &s.linger; l.request != 0 && l.timer == 0 {
		l.timer, l.timed = s.host.NewID(), l.request
		s.host.Do(hostabi.SetTimer{ID: l.timer, AfterMS: lingerMS})
	}
}

func (s *session) lingerTimedOut() {
	if s.linger.request == s.linger.timed {
		s.stopLingering()
	}
	s.linger.timer = 0
	s.timeLinger()
}

func (s *session) stopLingering() {
	if s.linger.request != 0 {
		s.host.Do(hostabi.Cancel{Request: s.linger.request})
		s.linger.request = 0
	}
}
