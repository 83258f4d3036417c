package api

import "time"

// A Cause is the kind of reason for which a run is paused, for programs to act on.
// A run that needs something mended by its operator has none.
type Cause string

// The causes.
const (
	// Stopped is the operator's order. Only another undoes it, or new mail from another org.
	Stopped Cause = "stop"
	// OnHold says that the operator held it until its process ended. Not even mail wakes it.
	OnHold Cause = "hold"
	// Crashed and ShutDown say that its process ended, without warning or with it.
	Crashed  Cause = "crash"
	ShutDown Cause = "shutdown"
	// Outage is a provider that could not be reached, or kept failing.
	Outage      Cause = "outage"
	DiskFull    Cause = "disk"
	DailyBudget Cause = "daily_budget"
	// TimeUp is the end of the time that the operator gave it.
	TimeUp Cause = "time"
)

// A Service is what `agentrt serve` has in store for an org.
type Service struct {
	// Org is its name, as last accepted.
	Org string `json:"org"`
	// URL is the HTTP API of that process, which answers between runs too.
	URL string `json:"url"`
	// Schedule is as the org file has it, and Next when it is next due.
	Schedule string    `json:"schedule,omitempty"`
	Next     time.Time `json:"next,omitzero"`
	// Checking says that the prechecks are running.
	Checking bool `json:"checking,omitempty"`
	// Skipped is set if the latest tick of the schedule began no run.
	Skipped *Skip `json:"skipped,omitempty"`
	// Resume is when the paused run is to be tried again. Without it, that waits for
	// the operator.
	Resume time.Time `json:"resume,omitzero"`
	// Problem is what last kept the org from being run.
	Problem string `json:"problem,omitempty"`
	// Edited lists the files that differ from what the operator last accepted. Their
	// edits have no effect.
	Edited []string `json:"edited,omitempty"`
}

// A Skip is a tick of a schedule that began no run.
type Skip struct {
	Time   time.Time `json:"time"`
	Reason string    `json:"reason"`
}

// A Start has `agentrt serve` continue the org's unfinished run, or begin a new one.
type Start struct {
	_ growing
	// Task replaces the org file's goal. It is refused if an unfinished run has another.
	Task string `json:"task,omitempty"`
	// Fresh gives up an unfinished run.
	Fresh bool `json:"fresh,omitempty"`
	// From is a run, or "last", on whose work the new one builds. It needs a Task.
	From string `json:"from,omitempty"`
	// Unattended denies what would need a person.
	Unattended bool `json:"unattended,omitempty"`
	// For is a time, such as "50m", after which the run pauses.
	For string `json:"for,omitempty"`
}

// Started answers a [Start].
type Started struct {
	Run     string `json:"run"`
	Resumed bool   `json:"resumed"`
	// Changes are the edits to the org file that were accepted with it.
	Changes []Change `json:"changes"`
}

// A Notice is something that `agentrt serve` has done about an org, or could not.
type Notice struct {
	Time time.Time `json:"time"`
	Org  string    `json:"org"`
	// Type is "started", "resumed", "paused", "ended", "skipped", "planned" or "problem".
	Type string `json:"type"`
	Run  string `json:"run,omitempty"`
	Text string `json:"text"`
}
