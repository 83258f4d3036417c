package api

// A Decision answers a [Request].
type Decision struct {
	_       growing
	Approve bool `json:"approve"`
	// Always widens the approval of a tool call: for the rest of the run, that role needs
	// none for what [Request.Always] lists.
	Always bool `json:"always,omitempty"`
	// Reason is told to the agent.
	Reason string `json:"reason,omitempty"`
	// Answer is for a question. Without one, a question can only be denied.
	Answer string `json:"answer,omitempty"`
	// Run is the run whose request was read, since a later run has requests with the same
	// ids. If it is set and another run has begun, the decision is refused.
	Run string `json:"run,omitempty"`
}

// A Message is mail from the operator to a role.
type Message struct {
	_    growing
	To   string `json:"to"`
	Text string `json:"text"`
}

// Control is an order about a live run as a whole.
type Control string

// The orders.
const (
	// Hold lets running turns go on and begins no new one, until Release.
	Hold    Control = "hold"
	Release Control = "release"
	// Stop lets running turns finish, within the org's drain limit, and then pauses
	// the run and ends its process. Kill cuts them off at once.
	Stop Control = "stop"
	Kill Control = "kill"
)

// A Respawn replaces a role's agent. The role keeps its mail, tasks, workspace
// and spend.
type Respawn struct {
	_    growing
	Role string `json:"role"`
	// Provider and Model default to the role's.
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model,omitempty"`
	// Briefing is told to the new agent.
	Briefing string `json:"briefing,omitempty"`
}

// A Change is one difference between two versions of an org file.
type Change struct {
	// Key is a dotted path, such as "roles.dev.policy.shell".
	Key string `json:"key"`
	// Old is empty for a key that was added, and New for one that was removed. A
	// digest stands in for a value that is long or may be secret.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}
