package org

import "time"

// Deadline is when the state next needs a [Tick]. It is zero if nothing waits
// for a time.
func (s *State) Deadline() time.Time {
	if s.State != Running {
		return time.Time{}
	}
	if s.Stop != nil {
		for r := range s.live {
			if r.Phase != Closing {
				return s.Stop.Deadline
			}
		}
		if s.checking() {
			return s.Stop.Deadline
		}
		return time.Time{}
	}
	first := s.Shift.deadline()
	if len(s.Deferred) > 0 {
		first = earliest(first, s.Tasks.Get(s.Deferred[0]).Until)
	}
	for r := range s.timed {
		first = earliest(first, r.deadline())
	}
	for _, out := range s.Outbox {
		first = earliest(first, out.ReceiptBy)
	}
	for _, pause := range s.Books.Pauses {
		first = earliest(first, pause.Until)
	}
	return first
}

// deadline is the first time that the role waits for, or zero.
func (r *Role) deadline() time.Time {
	first := earliest(r.Until, r.parkTime())
	for _, w := range r.Waits {
		first = earliest(first, w.Until)
	}
	for _, q := range r.Questions {
		first = earliest(first, q.Until)
	}
	for _, c := range r.Correspondents {
		first = earliest(first, c.Until)
	}
	if r.Child != nil {
		first = earliest(first, r.Child.Deadline)
	}
	if p := r.Replacement; p != nil {
		if p.Ask != 0 {
			first = earliest(first, p.ReceiptBy)
		}
		if p.Stage == Draining && r.Phase == Working {
			first = earliest(first, p.CutAt)
		}
	}
	return first
}

// earliest takes the zero time for never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Tick is due at the [State.Deadline].
type Tick struct{}

func (Tick) decide(d *decision) error {
	if !d.accepting() {
		return nil
	}
	d.resumeProviders(false)
	d.deferParcels(func(out Outgoing) bool { return !out.ReceiptBy.After(d.now) })
	for _, r := range d.timed.sorted() {
		switch d.touch(r); {
		case !r.parkTime().IsZero() && !r.parkTime().After(d.now):
			d.closeSession(r, false)
		case r.Until.IsZero(), r.Until.After(d.now):
		case r.Phase == Backoff:
			d.emit(r, &agentDue{})
		default:
			d.emit(r, &agentSlow{})
		}
	}
	return nil
}
