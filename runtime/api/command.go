package api

// A Decision answers a [Request].
type Decision struct {
	Approve bool `json:"approve"`
	// Reason is told to the agent.
	Reason string `json:"reason,omitempty"`
}

// A Message is mail from the operator to a role.
type Message struct {
	To   string `json:"to"`
	Text string `json:"text"`
}

// An Error is the API's answer to a call that it refused.
type Error struct {
	// Status is the HTTP status.
	Status  int    `json:"-"`
	Message string `json:"error"`
}

func (e *Error) Error() string { return e.Message }
