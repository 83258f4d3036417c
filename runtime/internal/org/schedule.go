package org

import "slices"

// settle does all that the state calls for. It looks at the state alone and not
// at the input, so every path by which work arrives wakes an agent the same way.
func (d *decision) settle() {
	for d.running() {
		before := len(d.records)
		if d.Claim != nil && d.Claim.Confirmed {
			d.grantGoal()
		}
		d.denyPending()
		if d.keepTime(); d.Stop != nil {
			d.drain()
			return
		}
		d.serveCalls()
		d.startCheck()
		d.wakeTasks()
		if len(d.Restore) > 0 {
			d.touch(d.Role(d.Restore[0]))
		}
		for len(d.touched) > 0 && d.accepting() {
			r := d.touched[0]
			d.touched = d.touched[1:]
			d.seen.keep(r, false)
			d.consider(r)
		}
		for len(d.Queue) > 0 && d.accepting() {
			r := d.nextInQueue()
			if r == nil || !d.slotFor(r) {
				break
			}
			if r.Phase == Closing {
				break // it keeps its place for the moment that closing takes
			}
			d.admit(r)
		}
		if len(d.records) == before && !d.nudgeIfIdle() {
			return
		}
	}
}

// consider takes the next step for one role, if it has one.
func (d *decision) consider(r *Role) {
	if r.Removed || r.Leaving != nil {
		d.dismiss(r)
	} else if r.replacing() {
		d.replace(r)
	}
	d.closeRequests(r)
	d.tendBatches(r)
	d.tendWaits(r)
	if r.Child != nil {
		d.tendChild(r)
	}
	d.tendQuestions(r)
	d.tendExchanges(r)
	d.reply(r)
	d.remind(r)
	d.tendClaims(r)
	d.steer(r)
	d.divert(r)
	switch wants := d.wantsSlot(r); {
	case !wants && (r.Queued && r.Phase != Closing || r.Restoring && r.Phase != Starting):
		d.emit(r, &agentExcused{})
	case !wants, r.Queued, r.Restoring && d.Restore[0] != r.ID:
	case d.slotFor(r) && d.nextInQueue() == nil:
		d.admit(r)
	default:
		d.awaitSlot(r)
	}
	// Only a program that holds the conversation is worth keeping alive.
	if r.Phase == Idle && (r.Memory != MemoryProvider || r.Outdated || d.judgesNext(r)) {
		d.closeSession(r, false)
	}
}

// wantsSlot reports whether a slot is all that the role lacks.
func (s *State) wantsSlot(r *Role) bool {
	switch r.Phase {
	case Parked, Idle:
		return r.hasWork() && len(r.Requests) == 0 && !s.Held && !s.providerPaused(r) &&
			!r.Outdated && !r.Removed && r.Leaving == nil && !r.replacing() && !s.behindGate(r) && (r.Phase == Parked || !s.judgesNext(r))
	case Working:
		return r.unblockable()
	}
	return false
}

// admit gives a slot to a role that wants one.
func (d *decision) admit(r *Role) {
	switch {
	case !d.wantsSlot(r):
		d.emit(r, &agentExcused{})
	case r.Phase == Working && len(r.Requests) > 0:
		d.closeRequest(r, r.Requests[0])
	case r.Phase == Working:
		d.tellAnswer(r, r.answeredWait())
	case !d.checkFunds(r):
	case r.Phase == Parked:
		d.openSession(r)
	default:
		d.prompt(r)
	}
}

// agentWaiting says that a role waits for a slot, or its session for memory or a worker.
type agentWaiting struct {
	For    string `json:"for"`
	Reason string `json:"reason,omitempty"`
	// Provider is set if the slot is one of that provider's own.
	Provider string `json:"provider,omitempty"`
}

func (e *agentWaiting) apply(s *State, r *Role) {
	switch e.For {
	case "memory":
		r.Hunger = e.Reason
	case "worker":
		r.Unplaced = e.Reason
	default:
		if s.enqueue(r); e.Provider != "" {
			s.restored(r) // roles on other providers need not wait for it
		}
	}
}

// summon notes that the operator waits for r, which moves it up the queue.
func (s *State) summon(r *Role) {
	if !r.Summoned.IsZero() {
		return
	}
	if r.Summoned = s.Updated; r.Queued {
		s.dequeue(r)
		s.enqueue(r)
		s.recount(r)
	}
}

// Those whom the operator waits for go first, and otherwise the oldest.
func (s *State) enqueue(r *Role) {
	place := len(s.Queue)
	if !r.Summoned.IsZero() {
		for place = 0; place < len(s.Queue) && !s.Role(s.Queue[place]).Summoned.IsZero(); place++ {
			continue
		}
	}
	r.Queued, s.Queue = true, slices.Insert(s.Queue, place, r.ID)
}

// agentExcused takes a role out of the queues, because what it was to do has gone.
type agentExcused struct{}

func (*agentExcused) apply(s *State, r *Role) {
	s.dequeue(r)
	s.restored(r)
}

func (s *State) dequeue(r *Role) {
	if r.Queued {
		r.Queued, s.Queue = false, without(s.Queue, r.ID)
	}
}

func (s *State) clearQueues() {
	for _, r := range s.Roles {
		r.Queued, r.Restoring = false, false
	}
	s.Queue, s.Restore = nil, nil
	s.reindex()
}
