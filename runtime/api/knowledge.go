package api

import "time"

// A MemoryEntry is one thing that an org remembers across its runs.
type MemoryEntry struct {
	ID string `json:"id"`
	// Kind is "note", "entity", "relation", "rule" or "outcome".
	Kind string `json:"kind"`
	// Role, Run and Time say who last wrote it. An outcome has no Role.
	Role string    `json:"role,omitempty"`
	Run  string    `json:"run"`
	Time time.Time `json:"time"`
	// Private marks a note that only Role can recall.
	Private bool `json:"private"`
	// Content is all that it says, as agents are shown it. The fields below are its parts.
	Content string `json:"content"`
	// Name is an entity's, a relation's or a rule's, or the state in which a run ended.
	Name string `json:"name,omitempty"`
	Type string `json:"type,omitempty"`
	// From and To name the entities that a relation joins.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	Goal string `json:"goal,omitempty"`
	Text string `json:"text,omitempty"`
}

// A Forgetting names entries to remove from an org's memory.
type Forgetting struct {
	IDs []string `json:"ids"`
}
