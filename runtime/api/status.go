package api

import "time"

// RunState is where a run stands.
type RunState string

// The states of a run. The last three are outcomes.
const (
	Running  RunState = "running"
	Paused   RunState = "paused"
	Achieved RunState = "achieved"
	Partial  RunState = "partial"
	Failed   RunState = "failed"
)

// Status is a run as it stands.
type Status struct {
	Org   string   `json:"org"`
	Run   string   `json:"run"`
	State RunState `json:"state"`
	// Reason is why the run paused or failed, or is about to, and Hint what the
	// operator can do about it.
	Reason string `json:"reason"`
	Hint   string `json:"hint,omitempty"`
	// Cause is the kind of that reason, if the run is paused.
	Cause Cause `json:"cause,omitempty"`
	// Stopping says that the run is letting its last turns finish, until Deadline.
	Stopping bool      `json:"stopping,omitempty"`
	Deadline time.Time `json:"deadline,omitzero"`
	// Cut lists the roles that the stop cut off in the middle of a turn.
	Cut []string `json:"cut,omitempty"`
	// Held says that the run is paused within a live process: turns that were
	// running go on, and no new one begins.
	Held bool `json:"held,omitempty"`
	// Restore lists the roles that have yet to come back after a resume, in order.
	Restore []string `json:"restore,omitempty"`

	Goal      string `json:"goal"`
	Workspace string `json:"workspace"`
	// Follows is the run that this one builds on.
	Follows string `json:"follows,omitempty"`
	// Unattended says that nobody is asked anything, and Until is when the run's time is up.
	// They hold until it pauses.
	Unattended bool      `json:"unattended,omitempty"`
	Until      time.Time `json:"until,omitzero"`
	// Branch is where the run's merged work goes, in worktree mode.
	Branch string `json:"branch,omitempty"`
	// Scripted says that some role's model is the scripted one.
	Scripted bool `json:"scripted"`
	// Seq and Updated are those of the run's last event.
	Seq     int64     `json:"seq"`
	Started time.Time `json:"started"`
	Updated time.Time `json:"updated"`

	Spend Spend `json:"spend"`
	// Budget is the run's. Today is the spend of all the org's runs on this day, and
	// DailyBudget what limits that.
	Budget      Budget `json:"budget"`
	Today       Spend  `json:"today"`
	DailyBudget Budget `json:"daily_budget"`
	// Pauses are the providers that are not to be called for now.
	Pauses []Pause `json:"pauses,omitempty"`
	// Pressure says that memory is short, so fewer agents work and idle ones are parked.
	Pressure bool `json:"pressure,omitempty"`
	// Memory is known while the run is live.
	Memory Memory `json:"memory,omitzero"`
	// MemoryError says what about memory could not be measured.
	MemoryError string `json:"memory_error,omitempty"`
	// NotifyError says why notices do not reach the org's webhook.
	NotifyError string `json:"notify_error,omitempty"`
	// SleepError says why the machine is not kept awake, though that was asked for.
	SleepError string `json:"sleep_error,omitempty"`

	Roles   []Role    `json:"roles"`
	Tasks   []Task    `json:"tasks"`
	Pending []Request `json:"pending"`
	// Agents are the sub-agents of all roles, in order of creation.
	Agents []Agent `json:"agents,omitempty"`
	// Claims are those on the file desk, oldest first.
	Claims []Claim `json:"claims,omitempty"`
	// Mail has the latest letters to the operator, oldest first.
	Mail []Letter `json:"mail,omitempty"`
	// Result is set once the run has an outcome.
	Result *Result `json:"result,omitempty"`
	// URL is the HTTP API, while a process runs the org.
	URL string `json:"url,omitempty"`
	// Service is set while agentrt serve looks after the org.
	Service *Service `json:"service,omitempty"`
}

// A Summary is a run in a list. Its fields are those of [Status].
type Summary struct {
	_         growing
	Run       string    `json:"run"`
	State     RunState  `json:"state"`
	Goal      string    `json:"goal"`
	Workspace string    `json:"workspace"`
	Scripted  bool      `json:"scripted"`
	Seq       int64     `json:"seq"`
	Started   time.Time `json:"started"`
	Updated   time.Time `json:"updated"`
	Spend     Spend     `json:"spend"`
}

// Spend is what model calls have used.
type Spend struct {
	// Tokens is Input, CacheWrite and Output together.
	Tokens int64 `json:"tokens"`
	// USD is nil when a price is unknown.
	USD *float64 `json:"usd"`

	// Input leaves out what was read from or written to a cache.
	Input      int64 `json:"input"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	Output     int64 `json:"output"`
	// Estimated says that part of it was not counted by a provider.
	Estimated bool `json:"estimated,omitempty"`
	// Subscription says that part of it was on a CLI's own login. USD is then what
	// it would have cost by the token, and not a bill.
	Subscription bool `json:"subscription,omitempty"`
}

// A Budget limits a [Spend]. A nil field sets no limit.
type Budget struct {
	Tokens *int64   `json:"tokens"`
	USD    *float64 `json:"usd"`
}

// Memory is in bytes.
type Memory struct {
	// Used is what all the org's processes take.
	Used int64 `json:"used"`
	// Most is what they could take now: within the org's limit, and leaving its reserve
	// free. It is 0 if that is not known.
	Most int64 `json:"most"`
}

// A Pause is a provider's rate limit or quota.
type Pause struct {
	Provider string    `json:"provider"`
	Until    time.Time `json:"until"`
	Reason   string    `json:"reason"`
}

// A Role is a seat in the org, and what its agent is doing.
type Role struct {
	_         growing
	ID        string `json:"id"`
	ReportsTo string `json:"reports_to,omitempty"`
	// State is "idle", "starting", "working", "waiting", "stopping", "parked",
	// "failed" or, once the org file no longer has it, "removed".
	State string `json:"state"`
	// WaitingFor is a person ("approval", "answer", "gate", "pause"), the host ("slot",
	// "memory", "budget", "provider", "retry", "restore", "replacement", "workspace",
	// "worker", "check", "time") or other agents ("tasks", "mail", "peer", "files", "agents").
	WaitingFor string `json:"waiting_for"`
	// Reason is the failure that it is waiting out, or was given up for,
	// why there is no memory or worker for it, or what is being done to its workspace.
	Reason string `json:"reason,omitempty"`
	// Until is when it will be tried again.
	Until time.Time `json:"until,omitzero"`
	// Task is the one that it works on.
	Task string `json:"task,omitempty"`
	// Queued counts the messages and tasks that wait for it.
	Queued int `json:"queued"`
	// Successor is set from an order to replace its agent until the new one is ready.
	Successor *Successor `json:"successor,omitempty"`

	Provider   string `json:"provider"`
	Runner     string `json:"runner"`
	Model      string `json:"model,omitempty"`
	Scripted   bool   `json:"scripted,omitempty"`
	Generation int    `json:"generation"`
	// Spend includes that of its sub-agents.
	Spend Spend `json:"spend"`
	// Budget is its own, within the run's. Metering is "reserved", "reported" or
	// "unmetered".
	Budget   Budget `json:"budget"`
	Metering string `json:"metering"`
	// Fallback says that Provider stands in for its own.
	Fallback bool `json:"fallback,omitempty"`
	// Worker is the one on which it runs or last ran, and empty for the host.
	Worker string `json:"worker,omitempty"`
	// Memory is the bytes that its processes take, while the run is live.
	Memory int64 `json:"memory,omitempty"`
	// Place is where it stands in the queue for memory or a slot, from 1.
	Place int `json:"place,omitempty"`
}

// A Successor is the agent that is to take over a role.
type Successor struct {
	Provider string `json:"provider"`
	Model    string `json:"model,omitempty"`
	// Deadline is when the old agent's turn is cut off. It is zero once that agent
	// is gone.
	Deadline time.Time `json:"deadline,omitzero"`
}
