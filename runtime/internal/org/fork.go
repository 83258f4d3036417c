package org

import "fmt"

// Fork makes the state that of a new run, which is paused. Its events follow a
// copy of the journal so far.
type Fork struct {
	Run, Workspace string
	Checkout       Checkout
	// Books are those of the org's last run, which a fork does not rewind.
	Books Books
}

func (in Fork) decide(d *decision) error {
	from, at := d.Run, d.Seq
	d.Run = in.Run
	d.abandonSessions()
	books, unread := takeOver(in.Books)
	d.emit(nil, &runForked{From: from, At: at, Workspace: in.Workspace, Checkout: in.Checkout, Books: books})
	d.receiveAll(unread)
	d.dropChecks()
	d.finish(Stop{State: Paused, Reason: fmt.Sprintf("it was forked from run %s at event %d", from, at)})
	return nil
}

// runForked follows the events that a run has copied from another. Every agent
// starts from a briefing, because a program's conversation cannot be rewound.
type runForked struct {
	From      string   `json:"from"`
	At        int64    `json:"at"`
	Workspace string   `json:"workspace"`
	Checkout  Checkout `json:"checkout,omitzero"`
	Books     Books    `json:"books"`
}

func (e *runForked) apply(s *State, _ *Role) {
	s.Workspace, s.Checkout, s.Result, s.Books = e.Workspace, e.Checkout, nil, e.Books.clone()
	s.clearQueues()
	for _, r := range s.Roles {
		r.forget("")
		// An approval covers one call in one run.
		r.Requests, r.Approved, r.Always, r.Replacement = nil, nil, nil, nil
	}
	s.reindex()
}
