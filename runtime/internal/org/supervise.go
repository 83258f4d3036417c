package org

import (
	"fmt"
	"hash/crc32"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/org/task"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// restartDelays are the waits before each restart of an agent that crashed.
var restartDelays = []time.Duration{time.Second, 5 * time.Second, 15 * time.Second}

const (
	// maxRetries is how often a failing provider is tried again before the run
	// pauses. With the waits doubling up to maxRetryDelay, that is five minutes.
	maxRetries    = 10
	maxRetryDelay = time.Minute
	// trialRetries is how often that is done for a new agent before it is rolled back.
	trialRetries = 2
	// steadyCalls is how many calls an agent must make to have its next failure count
	// as its first.
	steadyCalls = 5

	// These give the context that is assumed after a request has overflowed. It errs
	// on the small side, but not so far that an agent could get nothing done.
	bytesPerOverflowingToken = 4
	smallestWindow           = 8000
)

// A Failure is why a session ended before its time.
type Failure struct {
	Class  hostabi.FailureClass `json:"class"`
	Reason string               `json:"reason"`
	Hint   string               `json:"hint,omitempty"`
}

// supervise decides what follows from a session's failure.
func (d *decision) supervise(r *Role, fail hostabi.Fail) {
	f := Failure{Class: fail.Class, Reason: prompt.Clip(fail.Message, maxTranscribed), Hint: fail.Hint}
	// Until a provider has answered once, its failure is most likely a mistake in
	// the set-up, which only the operator can mend.
	reached, proven := d.Reached[r.endpoint()]

	passing := f.Class == hostabi.FailTransient || f.Class == hostabi.FailRateLimit
	strike := r.Strikes + 1
	if r.Turn != nil && r.Turn.Calls-r.Turn.StruckAt >= steadyCalls {
		strike = 1
	}

	switch class, p := f.Class, r.Replacement; {
	case p != nil && p.Stage == Draining:
		// It was to go anyway.
		d.heedLimit(r, f, fail)
		d.emit(r, &agentFailed{Failure: f})

	case p != nil && (p.Stage == Launching || !passing || r.Retries+r.Throttles >= trialRetries):
		d.heedLimit(r, f, fail)
		d.rollBack(r, f)

	case r.Child != nil && r.Chosen != nil && !reached && class == hostabi.FailFatal:
		// Its parent chose the model, so the mistake is not the operator's.
		d.emit(r, &agentFailed{Failure: f, Strike: strike})
		d.giveUp(r, f)

	case class == hostabi.FailAuth, class == hostabi.FailUnreachable && !reached, class == hostabi.FailFatal && !proven:
		d.pauseFor(r, f)

	case class == hostabi.FailRateLimit, class == hostabi.FailQuota:
		d.waitOut(r, f, fail)

	case class == hostabi.FailTransient, class == hostabi.FailUnreachable:
		if r.Retries >= maxRetries {
			d.pauseFor(r, f)
			return
		}
		d.emit(r, &agentFailed{Failure: f, Until: d.retryTime(r, fail)})

	case class == hostabi.FailFatal, strike > len(restartDelays):
		if r == d.lead() {
			d.pauseFor(r, f)
			return
		}
		d.emit(r, &agentFailed{Failure: f, Strike: strike})
		d.giveUp(r, f)

	case class == hostabi.FailOverflow, class == hostabi.FailConversationLost:
		d.emit(r, &agentFailed{Failure: f, Strike: strike, Until: d.now})
		d.emit(r, &conversationReset{Reason: f.Reason})
		d.emit(r, &agentDue{})

	default:
		d.emit(r, &agentFailed{Failure: f, Strike: strike, Until: d.now.Add(restartDelays[strike-1])})
		if r.Turn != nil {
			d.sendNote(r, &noteSent{ID: recoveryNote, Text: prompt.Note("restarted", prompt.Facts{"Reason": f.Reason}), Quiet: true})
		}
	}
}

func (d *decision) retryTime(r *Role, fail hostabi.Fail) time.Time {
	const year = 365 * 24 * time.Hour // bounds a figure that comes from outside
	wait := min(time.Second<<min(r.Retries+r.Throttles, maxRetries), maxRetryDelay)
	// Up to a quarter more, so that roles which failed together do not retry together.
	// It comes from the state, which keeps decisions repeatable.
	jitter := crc32.ChecksumIEEE(fmt.Append(nil, d.Run, r.ID, d.Seq)) % 250
	wait += wait / 1000 * time.Duration(jitter)
	asked := max(fail.RetryAfterMS, (min(fail.RetryAtUnix, d.now.Add(year).Unix())-d.now.Unix())*1000)
	return d.now.Add(max(wait, time.Duration(min(asked, year.Milliseconds()))*time.Millisecond))
}

func (d *decision) pauseFor(r *Role, f Failure) {
	d.emit(r, &agentFailed{Failure: f, Pauses: true})
	d.stop(Stop{State: Paused, Reason: fmt.Sprintf("role %s: %s", r.ID, f.Reason), Hint: f.Hint, Cause: f.cause()})
}

type agentFailed struct {
	Failure
	// Strike counts from 1 the failures in a row that were the agent's, and is 0 for
	// one of its provider's.
	Strike int `json:"strike,omitempty"`
	// Until is when it will be tried again. Pauses says that the run stops for it.
	Until  time.Time `json:"until,omitzero"`
	Pauses bool      `json:"pauses,omitempty"`
}

func (e *agentFailed) apply(s *State, r *Role) {
	s.dequeue(r)
	s.detach(r, Backoff)
	r.Trouble, r.Until = new(e.Failure), e.Until
	switch {
	case e.Strike > 0:
		r.Strikes = e.Strike
		r.Generation++
		if r.Turn != nil {
			r.Turn.StruckAt = r.Turn.Calls
		}
	case e.Class == hostabi.FailRateLimit:
		r.Throttles++
	default:
		r.Retries++
	}
	// The model's context is smaller than was thought, so make room sooner from now on.
	if c := r.Conversation; e.Class == hostabi.FailOverflow && r.Memory == MemoryHost {
		r.Fits = min(s.fitted(r).Window, max(c.Asked/bytesPerOverflowingToken, smallestWindow))
		r.reseat()
	}
}

// agentDue ends a back-off.
type agentDue struct{}

func (*agentDue) apply(_ *State, r *Role) { r.Phase, r.Until = Parked, time.Time{} }

// giveUp tells those who count on a role that it will not come back. Its mail
// and tasks stay where they are, for the manager to reassign or a resume to
// take up.
func (d *decision) giveUp(r *Role, f Failure) {
	if r.Child != nil {
		d.stopChild(r, "failed", f.Reason)
		return
	}
	d.emit(r, &agentGivenUp{Failure: f})
	held := d.Tasks.Select(func(t *task.Task) bool { return t.Assignee == r.ID && t.State.Open() })
	unread := count(r.Mail.Waiting, func(m mail.Message) bool { return m.Kind == mail.Letter })
	manager := d.managerOf(r)
	if !r.Removed || len(held)+unread > 0 {
		d.note(manager, "given_up", prompt.Facts{"Role": r.ID, "Reason": f.Reason, "Tasks": taskLines(held), "Unread": unread})
	}
	for _, sender := range d.Roles {
		if sender != manager && sender.Asked[r.ID] > 0 {
			d.note(sender, "no_answer", prompt.Facts{"Role": r.ID})
		}
	}
}

// managerOf returns the nearest role above r that can still act.
func (s *State) managerOf(r *Role) *Role {
	for range s.Roles {
		if r = s.Role(r.Manager); r == nil {
			break
		}
		if r.Phase != GivenUp && !r.Removed {
			return r
		}
	}
	return s.lead()
}

type agentGivenUp struct{ Failure }

func (e *agentGivenUp) apply(s *State, r *Role) {
	s.dequeue(r)
	s.detach(r, GivenUp)
	// A replacement that is under way goes on, since somebody waits for it.
	if r.Trouble, r.Leaving, r.Requests = new(e.Failure), nil, nil; !r.replacing() {
		r.Replacement = nil
	}
}
