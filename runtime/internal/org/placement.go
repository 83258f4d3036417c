package org

// Unplaced says why no machine has taken a session yet.
type Unplaced struct {
	Origin
	Reason string
}

func (in Unplaced) decide(d *decision) error {
	if r := d.agent(in.Origin); r != nil && r.Phase == Starting && r.Unplaced != in.Reason {
		d.emit(r, &agentWaiting{For: "worker", Reason: in.Reason})
	}
	return nil
}

// Placed says where a session's processes run. Worker is empty for the host.
type Placed struct {
	Origin
	Worker string
}

func (in Placed) decide(d *decision) error {
	r := d.agent(in.Origin)
	if r == nil || r.Phase != Starting {
		return nil
	}
	moved := r.Conversation.Worker != in.Worker
	if c := r.Conversation; moved && r.Memory == MemoryProvider && (c.Begun || c.Resume != "") {
		d.emit(r, &conversationReset{Reason: "its program had saved it on another machine"})
	}
	if moved || r.Unplaced != "" {
		d.emit(r, &agentPlaced{Worker: in.Worker})
	}
	return nil
}

type agentPlaced struct {
	Worker string `json:"worker,omitempty"`
}

func (e *agentPlaced) apply(_ *State, r *Role) {
	r.Unplaced, r.Conversation.Worker, r.Conversation.Runner = "", e.Worker, r.Runner
}
