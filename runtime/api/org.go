package api

// An Org is one of those that a server answers for.
type Org struct {
	_ growing
	// ID tells it from every other org on the machine. Name need not.
	ID   string `json:"id"`
	Name string `json:"name"`
	// File is the absolute path of its org file.
	File string `json:"file"`
	// Service is set while agentrt serve looks after it, also before its first run.
	Service *Service `json:"service,omitempty"`
}

// An Inbox is all that an org has for its operator.
type Inbox struct {
	Pending []Request `json:"pending"`
	Mail    []Letter  `json:"mail"`
}
