package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/admit"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/tools"
)

// Memory is how a session's process trees are admitted: a CLI's for as long as the
// session lasts, and an API runner's shell commands one by one.
type Memory struct {
	// Pool may be nil, which admits everything at once.
	Pool *admit.Pool
	// Request has no callbacks.
	Request admit.Request
	// SizeKey is the name under which the core keeps what they are seen to take.
	SizeKey string
	// Expendable is the trees' [proc.Spec.Expendable].
	Expendable int
}

// A berth is the lease of a CLI's session.
type berth struct {
	*admit.Lease
	activity activity
	// worked says that a turn has ended, so that its peak is worth learning.
	worked bool
}

type activity int

const (
	busy activity = iota
	blocked
	idle
)

// admitCLI waits on the session's goroutine.
func (s *Session) admitCLI() error {
	if s.cfg.Memory.Pool == nil || s.cfg.Runner.Kind != hostabi.KindCLI {
		return nil
	}
	request, waited := s.cfg.Memory.Request, false
	request.Heavy = true
	request.Waiting = func(reason string) {
		waited = true
		s.submit(org.Hungry{Origin: s.cfg.Origin, Reason: reason})
		s.commit()
	}
	request.Evict = func() { s.inbox.post(func() { s.submit(org.Evict{Origin: s.cfg.Origin}) }) }
	request.Overgrown = func(used, limit int64) {
		s.inbox.post(func() {
			s.fail(hostabi.Fail{Class: hostabi.FailCrash, Message: overgrown(used, limit).Error(), Hint: "if it needs that much, raise the memory limit"})
			s.close(true)
		})
	}
	lease, err := s.cfg.Memory.Pool.Acquire(s.ctx, request)
	if err != nil {
		return err
	}
	if s.berth = (&berth{Lease: lease}); waited {
		s.submit(org.Hungry{Origin: s.cfg.Origin})
	}
	return nil
}

func overgrown(used, limit int64) error {
	return fmt.Errorf("its processes were stopped for taking too much memory: %s where the limit is %s", admit.Size(used), admit.Size(limit))
}

// startFailure is the failure of a session that could not be opened.
func startFailure(err error) hostabi.Fail {
	if _, never := errors.AsType[*admit.NeverFitsError](err); never {
		return hostabi.Fail{Class: hostabi.FailFatal, Message: err.Error(), Hint: "raise the limit, or lower the role's memory.expect"}
	}
	return hostabi.Fail{Class: hostabi.FailCrash, Message: err.Error()}
}

// showActivity tells the admitter whether the session may be evicted or waited for.
func (s *Session) showActivity() {
	b, now := s.berth, busy
	switch {
	case b == nil:
		return
	case s.phase == open && !s.turn.running:
		now = idle
	case s.phase == open && len(s.asks) > 0:
		now = blocked
	}
	if now != b.activity {
		b.activity = now
		[...]func(){busy: b.Busy, blocked: b.Blocked, idle: b.Idle}[now]()
	}
}

func (s *Session) releaseBerth() {
	if b := s.berth; b != nil {
		if peak := b.Release(); peak > 0 && b.worked {
			s.submit(org.Sized{Origin: s.cfg.Origin, Key: s.cfg.Memory.SizeKey, Bytes: peak})
		}
	}
}

// admitted returns run, waiting for memory first. It is called off the session's
// goroutine.
func (s *Session) admitted(run func(context.Context) tools.Result) func(context.Context) tools.Result {
	memory, origin := s.cfg.Memory, s.cfg.Origin
	if memory.Pool == nil {
		return run
	}
	tell := func(in org.Input) { s.inbox.post(func() { s.submit(in) }) }
	return func(ctx context.Context) tools.Result {
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		request, waited := memory.Request, false
		request.Waiting = func(reason string) {
			waited = true
			tell(org.Hungry{Origin: origin, Reason: reason})
		}
		request.Overgrown = func(used, limit int64) { stop(overgrown(used, limit)) }
		lease, err := memory.Pool.Acquire(ctx, request)
		if waited {
			tell(org.Hungry{Origin: origin})
		}
		if err != nil {
			return tools.Result{Text: "The command was not run: " + err.Error(), IsError: true}
		}
		result := run(tools.WithTracker(ctx, lease.Track))
		if peak := lease.Release(); peak > 0 {
			tell(org.Sized{Origin: origin, Key: memory.SizeKey, Bytes: peak})
		}
		return result
	}
}
