package api

import "time"

// A Report is the account of a run, so far or in all. Its lists are never null.
type Report struct {
	Org   string   `json:"org"`
	Run   string   `json:"run"`
	State RunState `json:"state"`
	// Reason and Hint are as in [Status].
	Reason string `json:"reason,omitempty"`
	Hint   string `json:"hint,omitempty"`
	Goal   string `json:"goal"`
	// Scripted says that some role's model is the scripted one.
	Scripted bool `json:"scripted"`
	// Result is set once the run has an outcome.
	Result *Result `json:"result,omitempty"`

	// Seq is that of the last event that it covers.
	Seq     int64     `json:"seq"`
	Started time.Time `json:"started"`
	// RunningMS and PausedMS together are the time from Started to the last event, or
	// to the present while a process runs the org.
	RunningMS int64 `json:"running_ms"`
	PausedMS  int64 `json:"paused_ms"`

	Tasks []TaskReport `json:"tasks"`
	// FilesFrom is "branch" where Files are what git finds changed on the result's
	// branch. It is "journal" where they are the writes that the policy was asked
	// about, which leaves out whatever a program wrote of its own accord.
	FilesFrom string        `json:"files_from"`
	Files     []ChangedFile `json:"files"`
	Denials   []Denial      `json:"denials"`
	Decisions []Ruling      `json:"decisions"`
	// Omitted counts what did not fit into the three lists above.
	Omitted Omitted `json:"omitted,omitzero"`

	// Spend is the sum of Costs, and what the status shows.
	Spend  Spend  `json:"spend"`
	Budget Budget `json:"budget"`
	Costs  []Cost `json:"costs"`
	// Time is the sum of Times.
	Time  Time       `json:"time"`
	Times []RoleTime `json:"times"`
}

// A TaskReport is a task, and what came of it.
type TaskReport struct {
	Task
	// Result is its assignee's, or why it failed or was cancelled.
	Result string `json:"result,omitempty"`
}

// A ChangedFile is a file that a run wrote or removed.
type ChangedFile struct {
	// Path is relative to the workspace, if it lies within that.
	Path string `json:"path"`
	// Roles wrote it, as far as the journal shows.
	Roles []string `json:"roles,omitempty"`
}

// A Denial is a tool call that the policy refused.
type Denial struct {
	// Time is that of the first, and Count how often the role tried the same.
	Time  time.Time `json:"time"`
	Count int       `json:"count"`
	Role  string    `json:"role"`
	Tool  string    `json:"tool"`
	// Text is what the call would have done, one operation to a line.
	Text   string `json:"text"`
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// A Ruling is a [Request], and what a person made of it.
type Ruling struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	Role string `json:"role"`
	Text string `json:"text"`
	// Outcome is "approved", "denied", "answered", "pending", or "withdrawn" if it
	// lapsed undecided.
	Outcome string `json:"outcome"`
	// Note is the person's reason or answer.
	Note   string    `json:"note,omitempty"`
	Opened time.Time `json:"opened"`
	// Closed is zero while it is pending.
	Closed time.Time `json:"closed,omitzero"`
}

// Omitted counts what a [Report] leaves out of its lists.
type Omitted struct {
	// Writes are to files that are not listed.
	Writes    int `json:"writes,omitempty"`
	Denials   int `json:"denials,omitempty"`
	Decisions int `json:"decisions,omitempty"`
}

// A Cost is what one role spent on one model.
type Cost struct {
	Role string `json:"role"`
	// SubAgents says that this is what the role's sub-agents spent, and not the role.
	SubAgents bool   `json:"sub_agents,omitempty"`
	Provider  string `json:"provider"`
	Model     string `json:"model"`
	Spend     Spend  `json:"spend"`
}

// A RoleTime is how a role spent its time.
type RoleTime struct {
	Role string `json:"role"`
	// SubAgents says that this is the sum over the role's sub-agents.
	SubAgents bool `json:"sub_agents,omitempty"`
	Time
}
