package org

import "github.com/agentrt/agentrt/runtime/internal/prompt"

// The admitter decides who may have memory, since it serves every run of the
// process. A session waits for it, and the core learns of that from these inputs.

// Hungry says why a session waits for memory, or with no Reason that it has it.
type Hungry struct {
	Origin
	Reason string
}

func (in Hungry) decide(d *decision) error {
	r := d.agent(in.Origin)
	switch {
	case r == nil, r.Hunger == in.Reason:
	case in.Reason == "":
		d.emit(r, &agentAdmitted{})
	default:
		d.emit(r, &agentWaiting{For: "memory", Reason: in.Reason})
	}
	return nil
}

// agentAdmitted ends a wait for memory.
type agentAdmitted struct{}

func (*agentAdmitted) apply(_ *State, r *Role) { r.Hunger = "" }

// Evict asks for an idle agent to be parked, because its memory is needed.
type Evict struct{ Origin }

func (in Evict) decide(d *decision) error {
	if r := d.agent(in.Origin); r != nil && r.Phase == Idle && r.Summoned.IsZero() {
		d.closeSession(r, false)
	}
	return nil
}

// explainOvergrowth tells an agent why it was stopped where no other note does: it was
// between turns, or has no tools. Either would otherwise do the same again.
func (d *decision) explainOvergrowth(r *Role, reason string) {
	if r.Phase == Backoff && (r.Turn == nil || r.Toolless) {
		d.emit(r, &noteSent{ID: recoveryNote, Text: prompt.Note("overgrown", prompt.Facts{"Reason": reason}), Quiet: true, First: true})
	}
}

// Pressure says that the machine is short of memory, or is no longer.
type Pressure struct{ On bool }

func (in Pressure) decide(d *decision) error {
	if d.running() && in.On != d.Pressure {
		d.emit(nil, &memoryPressure{On: in.On})
	}
	return nil
}

type memoryPressure struct {
	On bool `json:"on"`
}

func (e *memoryPressure) apply(s *State, _ *Role) { s.Pressure = e.On }

// Sized says how much memory one of a session's process trees took at most.
type Sized struct {
	Origin
	// Key names trees that are alike.
	Key   string
	Bytes int64
	// Growing says that it ended before it was seen to level off, so it may have taken more.
	Growing bool
}

func (in Sized) decide(d *decision) error {
	r, known := d.agent(in.Origin), d.Books.Sizes[in.Key]
	if r == nil || in.Growing && in.Bytes < known {
		return nil
	}
	// The figure rises at once and falls slowly, since too low a one overcommits.
	size := max(in.Bytes, known-(known-in.Bytes)/4)
	if change := size - known; max(change, -change) > known/20 {
		d.emit(r, &memoryMeasured{Key: in.Key, Bytes: size})
	}
	return nil
}

type memoryMeasured struct {
	Key   string `json:"key"`
	Bytes int64  `json:"bytes"`
}

func (e *memoryMeasured) apply(s *State, _ *Role) {
	if s.Books.Sizes == nil {
		s.Books.Sizes = map[string]int64{}
	}
	s.Books.Sizes[e.Key] = e.Bytes
}
