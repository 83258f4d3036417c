package api

import (
	"bytes"
	"encoding/json"
	"time"
)

// An Event is one line of a run's journal. Each type has fields of its own,
// which [Event.Decode] reads; docs/events.md lists them.
type Event struct {
	Seq  int64     `json:"seq"`
	Time time.Time `json:"time"`
	Run  string    `json:"run"`
	Type string    `json:"type"`
	// Role is whose event it is, if anyone's.
	Role string `json:"role,omitempty"`

	line []byte
}

// An EventQuery says which of a run's events to yield. The zero value is all so far.
type EventQuery struct {
	_ growing
	// After is the seq of the last event to leave out.
	After int64
	// Follow goes on with new events until the run stops.
	Follow bool
}

// envelope is an Event without its methods.
type envelope Event

// UnmarshalJSON keeps every field, also those that Event does not name.
func (e *Event) UnmarshalJSON(line []byte) error {
	*e = Event{line: bytes.Clone(line)}
	return json.Unmarshal(line, (*envelope)(e))
}

// MarshalJSON returns the event as it was read.
func (e Event) MarshalJSON() ([]byte, error) {
	if e.line == nil {
		return json.Marshal(envelope(e))
	}
	return e.line, nil
}

// Decode reads the event's fields into v, as [json.Unmarshal] does.
func (e Event) Decode(v any) error {
	line, err := e.MarshalJSON()
	if err != nil {
		return err
	}
	return json.Unmarshal(line, v)
}
