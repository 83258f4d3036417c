package org

import (
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// A Child is what makes a [Role] a sub-agent. Being a role, it is scheduled, metered,
// restarted and resumed like any other. Its Manager is its parent, and its id is its
// parent's with a number: dev.a1, dev.a1.a4. It has the policy, budget and folder of the
// role at the root of that.
type Child struct {
	Title string `json:"title"`
	// Brief is kept while it works.
	Brief string     `json:"brief,omitempty"`
	Stage ChildStage `json:"stage"`
	// Timeout runs from its start until Deadline, and stands still while the run is paused.
	Timeout  time.Duration `json:"timeout,omitempty"`
	Deadline time.Time     `json:"deadline,omitzero"`
	Left     time.Duration `json:"left,omitempty"`

	// Outcome is "done", "failed", "cancelled" or "timed_out", once it is ending.
	Outcome string `json:"outcome,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Result is the last thing that it said. If that is over Keep bytes, File has it whole.
	Result string `json:"result,omitempty"`
	Keep   int    `json:"keep,omitempty"`
	File   string `json:"file,omitempty"`
	// Round counts its results, of which there is another each time that it is steered on.
	Round int `json:"round,omitempty"`
}

// ChildStage is how far a sub-agent has come.
type ChildStage string

// The stages of a sub-agent.
const (
	ChildQueued    ChildStage = "queued" // for a place in its batch
	ChildRunning   ChildStage = "running"
	ChildEnding    ChildStage = "ending" // its session or its own children are not yet gone
	ChildSaving    ChildStage = "saving" // its result is being written to a file
	ChildFinished  ChildStage = "finished"
	ChildDelivered ChildStage = "delivered" // its result has gone to its parent
)

func (c *Child) open() bool { return c.Stage == ChildQueued || c.Stage == ChildRunning }
func (c *Child) over() bool { return c.Stage == ChildFinished || c.Stage == ChildDelivered }

// Root returns the role of the org file that an agent works for: a sub-agent's first
// ancestor, or else itself.
func Root(id string) string {
	root, _, _ := strings.Cut(id, ".")
	return root
}

// Depth is 0 for a role of the org file, 1 for its sub-agent, and so on.
func Depth(id string) int { return strings.Count(id, ".") }

func shortID(id string) string { return id[strings.LastIndexByte(id, '.')+1:] }

func (s *State) root(r *Role) *Role {
	if r.Child == nil {
		return r
	}
	return s.Role(Root(r.ID))
}

// descendants returns those whose results have yet to be delivered, each before its own.
func (s *State) descendants(r *Role) []*Role {
	var all []*Role
	for _, b := range r.Batches {
		for _, id := range b.Agents {
			all = append(append(all, s.Role(id)), s.descendants(s.Role(id))...)
		}
	}
	return all
}

// tendChild takes a sub-agent's next step towards its end.
func (d *decision) tendChild(r *Role) {
	c := r.Child
	switch {
	case c.Stage != ChildRunning:
	case r.resting() && !d.expects(r):
		d.stopChild(r, "done", "")
	case !c.Deadline.IsZero() && !d.now.Before(c.Deadline):
		d.stopChild(r, "timed_out", "it had "+c.Timeout.String())
	}
	if c.Stage == ChildEnding && !r.Phase.hasSession() && len(r.Batches) == 0 {
		parent := d.Role(r.Manager)
		d.emit(r, &childFinished{Outcome: c.Outcome, Reason: c.Reason, Keep: parent.batchOf(r).share()})
		d.touch(parent)
		d.saveResult(r)
	}
}

// stopChild begins to end a sub-agent, with its descendants.
func (d *decision) stopChild(r *Role, outcome, reason string) {
	if !r.Child.open() {
		return
	}
	if d.emit(r, &childEnding{Outcome: outcome, Reason: reason}); r.Phase.hasSession() {
		d.closeSession(r, false)
	}
	for _, b := range r.Batches {
		d.cancelBatch(b, "its parent ended")
	}
}

// Save has a sub-agent's result written to a file that its Root can read. The answer is
// a [Saved].
type Save struct {
	Role  string
	Round int
	Text  string
}

func (Save) effect() {}

// Saved answers a [Save]. Path is empty if it failed.
type Saved struct {
	Role  string
	Round int
	Path  string
}

func (d *decision) saveResult(r *Role) {
	if c := r.Child; c != nil && c.Stage == ChildSaving {
		d.effects = append(d.effects, Save{Role: r.ID, Round: c.Round, Text: c.Result})
	}
}

func (in Saved) decide(d *decision) error {
	if r := d.Role(in.Role); r.Child.Stage == ChildSaving && r.Child.Round == in.Round && d.running() {
		d.emit(r, &childSaved{Path: in.Path})
		d.touch(d.Role(r.Manager))
	}
	return nil
}

// startClock sets a sub-agent's deadline as its agent starts.
func (c *Child) startClock(now time.Time) {
	if c.Left > 0 {
		c.Deadline, c.Left = now.Add(c.Left), 0
	}
}

func (c *Child) stopClock(now time.Time) {
	if !c.Deadline.IsZero() {
		c.Deadline, c.Left = time.Time{}, max(c.Deadline.Sub(now), time.Millisecond)
	}
}

type childStarted struct{}

func (*childStarted) apply(_ *State, r *Role) {
	r.Child.Stage, r.Child.Left = ChildRunning, r.Child.Timeout
}

type childEnding struct {
	Outcome string `json:"outcome"`
	Reason  string `json:"reason,omitempty"`
}

func (e *childEnding) apply(s *State, r *Role) {
	s.dequeue(r)
	s.restored(r)
	c := r.Child
	c.Stage, c.Outcome, c.Reason, c.Deadline, c.Left = ChildEnding, e.Outcome, e.Reason, time.Time{}, 0
}

type childFinished struct {
	Outcome string `json:"outcome"`
	Reason  string `json:"reason,omitempty"`
	// Keep is how many bytes of its result go to its parent.
	Keep int `json:"keep"`
}

func (e *childFinished) apply(_ *State, r *Role) {
	c := r.Child
	c.Stage, c.Result, c.Keep, c.File, c.Round = ChildFinished, r.Said, e.Keep, "", c.Round+1
	if len(c.Result) > c.Keep {
		c.Stage = ChildSaving
	}
	r.revive()
	r.Turn, r.Requests, r.Approved, r.Said = nil, nil, nil, ""
	// One that never heard its brief needs it if it is steered on.
	for _, m := range slices.Clone(r.Mail.Waiting) {
		if m.Kind == mail.Errand && r.Conversation.Begun || m.ID == recoveryNote || m.ID == gateNote {
			r.Mail.Remove(m.ID)
		}
	}
	c.Brief = prompt.Clip(c.Brief, maxPost)
}

type childSaved struct {
	Path string `json:"path,omitempty"`
}

func (e *childSaved) apply(_ *State, r *Role) {
	c := r.Child
	c.Stage, c.File, c.Result = ChildFinished, e.Path, prompt.Clip(c.Result, c.Keep)
}
