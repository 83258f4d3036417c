package api

import "time"

// A Digest is how a run went over time. Its size is bounded however long the run:
// as that grows, the shortest spans join their neighbours and the series thin out.
//
// Its times are in milliseconds since Started. Its lists are never null.
type Digest struct {
	Run string `json:"run"`
	// Seq is that of the last event that it covers.
	Seq     int64     `json:"seq"`
	Started time.Time `json:"started"`
	// EndMS is the present while a process runs the org, and else the time of the
	// last event.
	EndMS int64 `json:"end_ms"`

	// Lanes are in the order of the status's roles. Sub-agents have none.
	Lanes []Lane `json:"lanes"`
	// Paused is when no process ran the org. Its spans have the state "paused".
	Paused []Span `json:"paused"`
	// Spend and Memory are oldest first. A point holds until the next.
	Spend  []SpendPoint  `json:"spend"`
	Memory []MemoryPoint `json:"memory"`
}

// A Lane is one role's timeline.
type Lane struct {
	Role string `json:"role"`
	// Spans are oldest first and do not overlap. Between them the role was idle, or
	// the run paused.
	Spans []Span `json:"spans"`
	// Time is exact, even where spans have been joined.
	Time Time `json:"time"`
}

// A Span is a stretch of time that was all, or for the most part, in one state.
type Span struct {
	FromMS int64 `json:"from_ms"`
	ToMS   int64 `json:"to_ms"`
	// State is "working", "waiting", "failed" or "paused". An agent that is starting
	// counts as working.
	State string `json:"state"`
	// WaitingFor is as in [Role].
	WaitingFor string `json:"waiting_for,omitempty"`
	// Task is the one that the role had in hand.
	Task string `json:"task,omitempty"`
	// Seq is the last event before it began.
	Seq int64 `json:"seq"`
}

// Time is how long agents worked and waited, leaving out when the run was paused.
type Time struct {
	WorkingMS int64 `json:"working_ms"`
	// WaitingMS is by reason, as in [Role.WaitingFor].
	WaitingMS map[string]int64 `json:"waiting_ms"`
}

// A SpendPoint is all that a run had spent by some time.
type SpendPoint struct {
	AtMS   int64 `json:"at_ms"`
	Tokens int64 `json:"tokens"`
	// USD is nil when a price is unknown.
	USD *float64 `json:"usd"`
}

// A MemoryPoint is what the processes of all agents took. Where the series has been
// thinned out, it is the peak of those that it stands for.
type MemoryPoint struct {
	AtMS  int64 `json:"at_ms"`
	Bytes int64 `json:"bytes"`
}

// A TranscriptQuery asks for a page of a transcript.
type TranscriptQuery struct {
	_ growing
	// Role is a role or sub-agent, or empty for the whole run. A role's transcript
	// has its own events and the mail that was sent to it.
	Role string
	// Before is the seq below which the page ends, or 0 for the end of the journal.
	Before int64
	// Limit is the most events to return: 100 unless given, and never over 1,000. A
	// page of large events has fewer.
	Limit int
}

// A Transcript is a page of the events that tell a run's story. It leaves out
// bookkeeping: call.*, usage.*, prompt.delivered, conversation.marked and
// conversation.measured, memory.measured and memory.sampled.
type Transcript struct {
	// Events are oldest first.
	Events []Event `json:"events"`
	// Before asks for the page that precedes this one. It is 0 if there is none.
	Before int64 `json:"before"`
	// Seq is the last event that was looked at, so that a follower can go on from it.
	Seq int64 `json:"seq"`
}
