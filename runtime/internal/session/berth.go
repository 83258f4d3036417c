package session

import (
	"errors"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/org"
)

// A berth is the session's station, once it has one.
type berth struct {
	machine.Station
	activity machine.Activity
	// worked says that a turn has ended, so that its peak is worth learning.
	worked bool
	// overgrown says that the session failed by taking too much memory.
	overgrown bool
	// leaving says that its machine wants it gone.
	leaving bool
}

// lodge waits on the session's goroutine.
func (s *Session) lodge() (err error) {
	if s.berth.Station, err = s.cfg.Machine.Lodge(s.ctx, s.cfg.Order, s.heed); err != nil {
		return err
	}
	at, open := s.berth.Address(), &s.cfg.Open
	open.OS, open.Workspace, open.Private = at.OS, at.Workspace, at.Private
	if at.Worker != s.cfg.Conversation.Worker && s.cfg.Runner.Kind == hostabi.KindCLI {
		// A CLI keeps its conversation where it ran. The core comes to the same conclusion.
		open.Resume, s.cfg.Conversation = "", org.Conversation{}
	}
	s.submit(org.Placed{Origin: s.cfg.Origin, Worker: at.Worker})
	return nil
}

// heed is called from any goroutine. It tells the core of a wait at once, since the
// session's own goroutine may be the one that waits.
func (s *Session) heed(n machine.Notice) {
	origin, text := s.cfg.Origin, s.cfg.Secrets.String(n.Text)
	var wait org.Input
	switch n.Kind {
	case machine.Unplaced:
		wait = org.Unplaced{Origin: origin, Reason: text}
	case machine.Preparing:
		wait = org.Preparing{Origin: origin, Step: text}
	case machine.Hungry:
		wait = org.Hungry{Origin: origin, Reason: text}
	default:
		s.inbox.post(func() { s.obey(n) })
		return
	}
	// After an error the run is going down, and closes the session.
	_ = s.cfg.Commit(Batch{Inputs: []org.Input{wait}})
}

func (s *Session) obey(n machine.Notice) {
	switch n.Kind {
	case machine.Evict:
		s.submit(org.Evict{Origin: s.cfg.Origin})
	case machine.Leaving:
		s.berth.leaving = true
		s.leaveIfAsked()
	case machine.Sized:
		s.learn(n.Peak)
	case machine.Overgrown:
		s.berth.overgrown = s.berth.overgrown || s.phase < closing
		s.fail(hostabi.Fail{Class: hostabi.FailCrash, Message: n.Text, Hint: "if it needs that much, raise that limit"})
		s.close(true)
	case machine.Lost:
		s.fail(failure(errors.New(n.Text)))
	}
}

// leaveIfAsked parks the session between two turns. The core opens another for any
// work that is left.
func (s *Session) leaveIfAsked() {
	if s.berth.leaving && !s.turn.running() {
		s.close(false)
	}
}

// failure is what an error of the machine's comes to.
func failure(err error) hostabi.Fail {
	if unfit, is := errors.AsType[*machine.Unfit](err); is {
		return hostabi.Fail{Class: hostabi.FailFatal, Message: unfit.Cause, Hint: unfit.Hint}
	}
	return hostabi.Fail{Class: hostabi.FailCrash, Message: err.Error()}
}

// explain says on which machine a program has to be signed in.
func (b berth) explain(f hostabi.Fail, o machine.Order) hostabi.Fail {
	if f.Class == hostabi.FailAuth && o.OnLogin && b.Station != nil && b.Address().Worker != "" {
		f.Hint = "on worker " + b.Address().Worker + ", " + f.Hint
	}
	return f
}

// failToOpen does not blame the provider.
func (s *Session) failToOpen(err error) {
	s.failure = new(failure(err))
	s.abort()
}

// Refresh has the agent's tree brought up to date before it hears its next prompt. It
// never blocks.
func (s *Session) Refresh(task string) {
	s.inbox.post(func() {
		if s.phase != open {
			return
		}
		switch note, err := s.berth.Refresh(s.ctx, task); {
		case s.ctx.Err() != nil:
			s.close(false)
		case err != nil:
			s.failToOpen(err)
		case note != "":
			s.notes = append(s.notes, note)
		}
	})
}

// save reports whether the agent's work is safe, and fails the session if it is not.
func (s *Session) save() bool {
	err := s.berth.Save()
	if err != nil {
		s.fail(failure(err))
	}
	return err == nil
}

// showActivity tells the machine whether the session may be evicted or waited for.
func (s *Session) showActivity() {
	b, now := &s.berth, machine.Busy
	switch {
	case b.Station == nil:
		return
	case s.phase >= closing && b.activity == machine.Idle:
		return // or its memory would not count as on its way back, and another would be evicted
	case s.phase != open:
	case s.turn.running() && len(s.asks) == 0 && !s.toolbox.awaitsCore():
	case len(s.inbox.ready) > 0:
		return // the core's answer may be there already
	case s.turn.running():
		now = machine.Blocked
	default:
		now = machine.Idle
	}
	if now != b.activity {
		b.activity = now
		b.Show(now)
	}
}

func (s *Session) vacate() {
	b := s.berth
	if b.Station == nil {
		return
	}
	peak, err := b.Close()
	if err != nil {
		s.notice(err.Error())
	}
	// A tree that was cut short shows only that it needs no less.
	if peak.Bytes > 0 && b.worked || peak.Bytes > s.cfg.Order.Memory.Expect {
		s.learn(peak)
	}
}

func (s *Session) learn(peak machine.Peak) {
	s.submit(org.Sized{Origin: s.cfg.Origin, Key: s.cfg.Order.Memory.Kind, Bytes: peak.Bytes, Growing: peak.Growing})
}
