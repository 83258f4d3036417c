// Package org is a run's state machine.
//
// [State.Decide] turns an input into events and effects, and [State.Apply]
// turns an event into a new state. Neither does I/O, starts a goroutine or reads
// a clock. State changes only through Apply, so the journal of events rebuilds
// it, whatever rules were in force when they were decided.
//
// The caller must commit a decision's events before it performs its effects. If
// the commit fails it must discard the state, which is ahead of the journal.
package org

import (
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org/desk"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
	"github.com/agentrt/agentrt/runtime/internal/org/task"
)

// RunState is where a run stands.
type RunState string

// The states of a run.
const (
	Running  RunState = "running"
	Paused   RunState = "paused"
	Achieved RunState = "achieved"
	Partial  RunState = "partial"
	Failed   RunState = "failed"
)

// Ended reports whether the state is an outcome.
func (s RunState) Ended() bool { return s == Achieved || s == Partial || s == Failed }

// State is all that a run knows. Its exported fields are for reading, and are
// what a checkpoint holds. Its zero value is a run that has not started.
type State struct {
	Run     string    `json:"run"`
	Seq     int64     `json:"seq"`
	Started time.Time `json:"started"`
	Updated time.Time `json:"updated"`
	// Worked is when an agent last used the model.
	Worked    time.Time         `json:"worked"`
	Name      string            `json:"name"`
	Goal      string            `json:"goal"`
	Workspace string            `json:"workspace"`
	Checkout  Checkout          `json:"checkout,omitzero"`
	Revision  string            `json:"revision"`
	Written   map[string]string `json:"written,omitempty"`
	Limits    Limits            `json:"limits"`
	Providers []Seat            `json:"providers,omitempty"`
	Shift     Shift             `json:"shift,omitzero"`
	// Earlier is set for a follow-up.
	Earlier *Earlier `json:"earlier,omitempty"`

	State RunState `json:"state"`
	// Held says that the operator holds back new turns.
	Held bool `json:"held,omitempty"`
	// Stop is why the run is not running, or is about not to be.
	Stop *Stop `json:"stop,omitempty"`
	// Claim is set while the goal is checked, and Wrapping while a run with an outcome
	// has its trees put away. Outcome is that of a run that was killed meanwhile.
	Claim    *Claim `json:"claim,omitempty"`
	Wrapping bool   `json:"wrapping,omitempty"`
	Outcome  *Stop  `json:"outcome,omitempty"`
	// Outputs are the files that the last check found for workspace.outputs.
	Outputs []string `json:"outputs,omitempty"`
	// Result is set once the run has ended.
	Result *Result `json:"result,omitempty"`

	// Roles has the lead first, and last sub-agents and those that left the org file.
	Roles []*Role      `json:"roles"`
	Tasks task.Graph   `json:"graph"`
	Spend spend.Amount `json:"spend"`
	// Reserved is for the open calls of all roles. WaitingCalls are oldest first.
	Reserved     spend.Limit   `json:"reserved,omitzero"`
	WaitingCalls []WaitingCall `json:"waiting_calls,omitempty"`
	// Warned has the budgets that are known to be nearly spent.
	Warned map[string]bool `json:"warned,omitempty"`
	Books  Books           `json:"books"`
	// Pressure says that the machine is short of memory.
	Pressure bool `json:"pressure,omitempty"`
	// Queue lists the roles that wait for a slot, oldest first.
	Queue []string `json:"queue,omitempty"`
	// Restore lists the roles that have yet to come back after a resume.
	Restore []string `json:"restore,omitempty"`
	// Reached has the endpoints that have answered under this revision, as true if
	// they have since the run last resumed.
	Reached map[string]bool `json:"reached,omitempty"`
	// Fits has what has been found out about endpoints since the run last resumed.
	Fits map[string]Fit `json:"fits,omitempty"`

	// Deferred lists the tasks that wait for a time, soonest first.
	Deferred    []string     `json:"deferred,omitempty"`
	Submissions []Submission `json:"submissions,omitempty"`
	Checker     Checker      `json:"checker,omitempty"`
	Desk        desk.Desk    `json:"desk,omitempty"`
	Board       []Post       `json:"board,omitempty"`
	Outbox      []Outgoing   `json:"outbox,omitempty"`
	Letters     []Letter     `json:"letters,omitempty"`

	// Nudges counts the times that the lead was told of idleness, and ChainCut
	// says that it was told of a mail loop, since work last moved on.
	Nudges   int  `json:"nudges,omitempty"`
	ChainCut bool `json:"chain_cut,omitempty"`

	// The last id given to each of these.
	Messages  int `json:"messages,omitempty"`
	Prompts   int `json:"prompts,omitempty"`
	Calls     int `json:"calls,omitempty"`
	Requests  int `json:"requests,omitempty"`
	Checks    int `json:"checks,omitempty"`
	Posts     int `json:"posts,omitempty"`
	Questions int `json:"questions,omitempty"`
	Children  int `json:"children,omitempty"`
	Batches   int `json:"batches,omitempty"`

	index
}

// Role returns nil if there is no such role. Letter case does not matter.
func (s *State) Role(id string) *Role { return s.byID[strings.ToLower(id)] }

func (s *State) lead() *Role { return s.Roles[0] }

// running is also true of a run that is stopping.
func (s *State) running() bool { return s.State == Running }

// accepting reports whether the run is neither stopped nor stopping.
func (s *State) accepting() bool { return s.running() && s.Stop == nil }

// manages reports whether a is above b in the org.
func (s *State) manages(a, b *Role) bool {
	// A role that left the org file keeps its old manager, so the chain is not
	// known to be free of cycles.
	for range s.Roles {
		if b = s.Role(b.Manager); b == nil || b == a {
			return b == a
		}
	}
	return false
}

// moved records that r did real work, which clears the counts that guard
// against going round in circles.
func (s *State) moved(r *Role) {
	s.Nudges, s.ChainCut, r.Strikes, r.Hops = 0, false, 0, 0
}
