package org

// Unnotified says that the org's webhook cannot be told of the run.
type Unnotified struct{ Reason string }

func (in Unnotified) decide(d *decision) error {
	if d.running() {
		d.emit(nil, &notifyFailed{Reason: in.Reason})
	}
	return nil
}

type notifyFailed struct {
	Reason string `json:"reason"`
}

func (*notifyFailed) apply(*State, *Role) {}
