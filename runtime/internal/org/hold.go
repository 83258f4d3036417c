package org

import "errors"

// Hold keeps new turns from beginning while On, and lets running ones go on.
// Without On it also ends the pauses of providers.
type Hold struct{ On bool }

func (in Hold) decide(d *decision) error {
	switch {
	case !d.accepting():
		return errors.New("the run is stopping already")
	case in.On && !d.Held:
		d.emit(nil, &runHeld{})
	case !in.On && d.Held:
		d.emit(nil, &runReleased{})
	}
	d.resumeProviders(!in.On)
	d.touchAll()
	return nil
}

// runHeld says that no new turn begins, though the run keeps its process.
type runHeld struct{}

func (*runHeld) apply(s *State, _ *Role) { s.Held = true }

type runReleased struct{}

func (*runReleased) apply(s *State, _ *Role) { s.Held = false }
