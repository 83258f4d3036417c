package org

import (
	"reflect"
	"time"

	"github.com/agentrt/agentrt/hostabi"
)

// An Input is something that happened to a run.
type Input interface {
	// decide returns an error only before it has emitted anything.
	decide(*decision) error
}

// An Effect is something to do once a decision's events are committed.
type Effect interface{ effect() }

// Decide applies and returns the events that follow from an input, and the
// effects that follow from them. An error is a refusal of an operator's input,
// and has changed nothing.
func (s *State) Decide(now time.Time, in Input) ([]Record, []Effect, error) {
	d := &decision{State: s, now: now.UTC().Truncate(time.Millisecond), local: now, seen: roleSet{}}
	if err := in.decide(d); err != nil {
		return nil, nil, err
	}
	d.settle()
	return d.records, d.effects, nil
}

// A decision is the work of one call to Decide. Each event is applied as it is
// emitted, so every rule sees the state that the rules before it have left.
type decision struct {
	*State
	now time.Time
	// local is now in the zone by which days begin.
	local   time.Time
	records []Record
	effects []Effect

	// touched lists the roles that may now have something to do.
	touched []*Role
	seen    roleSet
}

func (d *decision) emit(r *Role, e event) {
	record := Record{Seq: d.Seq + 1, Time: d.now, Run: d.Run, Type: eventNames[reflect.TypeOf(e)], event: e}
	if len(d.records) > 0 {
		record.With = d.records[0].Seq
	}
	if r != nil {
		record.Role = r.ID
		d.touch(r)
	}
	d.records = append(d.records, record)
	d.apply(record, r)
}

func (d *decision) touch(r *Role) {
	if _, ok := d.seen[r]; !ok {
		d.seen.keep(r, true)
		d.touched = append(d.touched, r)
	}
}

func (d *decision) touchAll() {
	for _, r := range d.Roles {
		d.touch(r)
	}
}

// Tell passes an event to a role's session.
type Tell struct {
	Role  string
	Event hostabi.Event
}

func (Tell) effect() {}

func (d *decision) tell(r *Role, e hostabi.Event) {
	d.effects = append(d.effects, Tell{Role: r.ID, Event: e})
}

// An Origin is the session that an input comes from. Inputs from any but a
// role's current session do nothing.
type Origin struct {
	Role    string
	Session int
}

// agent returns the role that an input comes from, or nil if it is stale.
func (d *decision) agent(from Origin) *Role {
	if r := d.Role(from.Role); r != nil && r.Session == from.Session && r.Phase.hasSession() {
		return r
	}
	return nil
}
