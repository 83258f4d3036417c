// Package perturn is the session of a runner whose program takes one prompt,
// works, and exits: each turn is a process of its own. It gives such a runner
// [hostabi.FeatureInterrupt].
package perturn

import (
	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// A Program is what differs from one such runner to the next. Its methods are
// called in the order given, once for each turn but for Line.
type Program interface {
	// Start says how to run the program on a prompt. The session chooses the
	// process's id, and closes its input after stdin.
	Start(hostabi.Prompt) (spawn hostabi.Spawn, stdin []byte)
	// Line reads a line of the process's output.
	Line(hostabi.Line)
	// Exit reports what is left to report, and returns the [hostabi.TurnEnded]
	// or [hostabi.Fail] that the exit means. That is disregarded if the host
	// stopped the process.
	Exit(hostabi.Exit) hostabi.Action
}

// Open begins a session, which is ready at once.
func Open(host *sdk.Host, program Program) sdk.Session {
	host.Do(hostabi.Ready{})
	return &session{host: host, program: program}
}

type session struct {
	host    *sdk.Host
	program Program
	// process is 0 between turns.
	process int
	stopped bool
}

func (s *session) Handle(event hostabi.Event) {
	switch e := event.(type) {
	case hostabi.Prompt:
		s.start(e)
	case hostabi.Line:
		s.program.Line(e)
	case hostabi.Interrupt, hostabi.Close:
		s.stop()
	case hostabi.Exit:
		s.end(e)
	case hostabi.Refused:
		s.host.Do(sdk.Refusal(e))
	}
}

func (s *session) start(prompt hostabi.Prompt) {
	s.host.Do(hostabi.TurnStarted{})
	spawn, stdin := s.program.Start(prompt)
	spawn.ID = s.host.NewID()
	s.process, s.stopped = spawn.ID, false
	s.host.Do(spawn)
	if len(stdin) > 0 {
		s.host.Do(hostabi.WriteStdin{Process: s.process, Body: stdin})
	}
	s.host.Do(hostabi.CloseStdin{Process: s.process})
}

func (s *session) stop() {
	if s.process != 0 && !s.stopped {
		s.stopped = true
		s.host.Do(hostabi.Kill{Process: s.process})
	}
}

func (s *session) end(exit hostabi.Exit) {
	s.process = 0
	end := s.program.Exit(exit)
	if s.stopped {
		end = hostabi.TurnEnded{Reason: hostabi.TurnInterrupted}
	}
	s.host.Do(end)
}
