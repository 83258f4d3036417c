package api

import "time"

// A Task is one piece of a run's work.
type Task struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Assignee string `json:"assignee"`
	Creator  string `json:"creator"`
	// State is "pending", "ready", "running", "blocked", "done", "failed",
	// "cancelled", "split" or "merged".
	State string   `json:"state"`
	Deps  []string `json:"deps,omitempty"`
	// Until is the time before which it does not start. A task that is blocked without
	// one waits for a task that failed or was cancelled.
	Until time.Time `json:"until,omitzero"`
	// Checking says that a running task has been handed in, and waits for its check.
	Checking bool `json:"checking,omitempty"`
	// Into are the tasks that took the place of one that was split or merged.
	Into []string `json:"into,omitempty"`
}

// An Agent is a sub-agent.
type Agent struct {
	_ growing
	// ID is its parent's with a number, such as "dev.a3". Its events have that as their role.
	ID     string `json:"id"`
	Parent string `json:"parent"`
	Title  string `json:"title"`
	// State is as for a [Role], until it is "done", "failed", "cancelled" or "timed_out".
	State      string `json:"state"`
	WaitingFor string `json:"waiting_for"`
	Reason     string `json:"reason,omitempty"`
	Model      string `json:"model,omitempty"`
	Spend      Spend  `json:"spend"`
	Memory     int64  `json:"memory,omitempty"`
}

// A Claim is a role's hold on a file, or its place in the file's queue.
type Claim struct {
	Path   string `json:"path"`
	Role   string `json:"role"`
	Intent string `json:"intent"`
	Held   bool   `json:"held"`
}

// A Request waits for a person.
type Request struct {
	ID string `json:"id"`
	// Kind is "approval" for a tool call, "question", "gate", or "mail" that the fence holds.
	Kind string `json:"kind"`
	Role string `json:"role"`
	// Tool is an approval's. Name is a gate's, or says why mail is held.
	Tool string `json:"tool,omitempty"`
	Name string `json:"name,omitempty"`
	// Text is what is asked. For an approval that is all that the call would do, one
	// operation to a line.
	Text string `json:"text"`
	// Always is what [Decision.Always] would cover. Without it, that is the very same call.
	Always []string `json:"always,omitempty"`
}

// A Letter is mail from an agent to the operator.
type Letter struct {
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	From    string    `json:"from"`
	Subject string    `json:"subject,omitempty"`
	// Text is cut if it is long. Its event has it whole.
	Text string `json:"text"`
	// ReplyTo are the operator's messages that it answers.
	ReplyTo []string `json:"reply_to,omitempty"`
}

// A Result is what a run leaves behind.
type Result struct {
	Summary string `json:"summary"`
	// Path is the folder that holds the work.
	Path string `json:"path"`

	// In worktree mode the work is on Branch, which began at the commit Base and changes
	// Files. Stat sums that up. In any other, Files are the outputs of a goal that was achieved.
	Branch string   `json:"branch"`
	Base   string   `json:"base"`
	Files  []string `json:"files"`
	Stat   string   `json:"stat,omitempty"`
	Kept   []Kept   `json:"kept,omitempty"`
	// Problem says what could not be put away.
	Problem string `json:"problem,omitempty"`
}

// Kept is work that was not merged. It is on a Branch, or still in the tree at Path.
type Kept struct {
	Role   string `json:"role"`
	Task   string `json:"task,omitempty"`
	Branch string `json:"branch,omitempty"`
	Path   string `json:"path,omitempty"`
}
