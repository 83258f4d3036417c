package org

// settle does all that the state calls for. It looks at the state alone and not
// at the input, so every path by which work arrives wakes an agent the same way.
func (d *decision) settle() {
	for d.State.State == Running {
		before := len(d.records)
		if d.Stop != nil {
			d.drain()
			return
		}
		if len(d.Restore) > 0 {
			d.touch(d.Role(d.Restore[0]))
		}
		for len(d.touched) > 0 && d.accepting() {
			r := d.touched[0]
			d.touched = d.touched[1:]
			d.seen.keep(r, false)
			d.consider(r)
		}
		for len(d.Queue) > 0 && d.slotFree() && d.accepting() {
			r := d.Role(d.Queue[0])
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

func (d *decision) slotFree() bool { return d.slots < d.Limits.MaxConcurrent }

// consider takes the next step for one role, if it has one.
func (d *decision) consider(r *Role) {
	if r.Removed {
		d.dismiss(r)
	} else if r.replacing() {
		d.replace(r)
	}
	d.closeRequests(r)
	d.remind(r)
	d.steer(r)
	switch wants := d.wantsSlot(r); {
	case !wants && (r.Queued && r.Phase != Closing || r.Restoring && r.Phase != Starting):
		d.emit(r, &agentExcused{})
	case !wants, r.Queued, r.Restoring && d.Restore[0] != r.ID:
	case d.slotFree() && len(d.Queue) == 0:
		d.admit(r)
	default:
		d.emit(r, &agentWaiting{For: "slot"})
	}
	// Only a program that holds the conversation is worth keeping alive.
	if r.Phase == Idle && (r.Memory != MemoryProvider || r.Outdated) {
		d.closeSession(r, false)
	}
}

// wantsSlot reports whether a slot is all that the role lacks.
func (s *State) wantsSlot(r *Role) bool {
	switch r.Phase {
	case Parked, Idle:
		return r.hasWork() && len(r.Requests) == 0 && !s.Held && !r.Outdated && !r.Removed && !r.replacing()
	case Working:
		return len(r.Requests) == 1 && r.Requests[0].Decided
	}
	return false
}

// admit gives a slot to a role that wants one.
func (d *decision) admit(r *Role) {
	switch r.Phase {
	case Parked:
		d.openSession(r)
	case Idle:
		d.prompt(r)
	default:
		d.closeRequest(r, r.Requests[0])
	}
}

// agentWaiting puts a role at the end of the queue.
type agentWaiting struct {
	For string `json:"for"`
}

func (*agentWaiting) apply(s *State, r *Role) {
	r.Queued, s.Queue = true, append(s.Queue, r.ID)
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
}

// WaitingFor names what keeps a role from getting on with its work, or is empty.
func (s *State) WaitingFor(r *Role) string {
	switch {
	case s.State.Ended(), r.Phase == GivenUp:
		return ""
	case r.undecided():
		return "approval"
	case s.State != Running:
		return ""
	case r.replacing() && r.Phase != Working:
		return "replacement"
	case r.Phase == Backoff:
		return "retry"
	case r.Queued:
		return "slot"
	case r.Restoring && r.Phase != Starting:
		return "restore"
	case r.Phase == Working, r.Phase == Starting:
		return ""
	case s.Held && r.hasWork():
		return "pause"
	case r.Delegated > 0:
		return "tasks"
	case r.Task != "" && s.awaitsAnswer(r):
		return "mail"
	}
	return ""
}
