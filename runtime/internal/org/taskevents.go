package org

import (
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/org/task"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// maxKeptResult is how much of a result stays in the state, for the tasks that
// depend on it. The task's creator and the journal get it whole.
const maxKeptResult = 32 << 10

// move changes a task's state, and with it what its roles hold.
func (s *State) move(id string, to task.State) *task.Task {
	t := s.Tasks.Get(id)
	s.release(t)
	s.Tasks.Move(t, to)
	s.hold(t)
	return t
}

// hold enters a task in its roles' books, and release takes it out.
func (s *State) hold(t *task.Task) {
	assignee, creator := s.Role(t.Assignee), s.Role(t.Creator)
	switch t.State {
	case task.Ready:
		assignee.Ready = append(assignee.Ready, t.ID)
	case task.Running:
		assignee.Task, assignee.Reminders = t.ID, 0
		assignee.Mail.Put(mail.Message{ID: t.ID, Kind: mail.Task, Hops: t.Hops})
	}
	if underWay(t) && creator != assignee {
		creator.Delegated++
	}
}

func (s *State) release(t *task.Task) {
	assignee, creator := s.Role(t.Assignee), s.Role(t.Creator)
	switch t.State {
	case task.Ready:
		assignee.Ready = without(assignee.Ready, t.ID)
	case task.Running:
		assignee.Task = ""
		assignee.Mail.Remove(t.ID)
		// A turn that was cut off has nothing to take up if it was only for this task.
		if turn := assignee.Turn; turn != nil && !assignee.Phase.hasSession() && !slices.ContainsFunc(turn.Heard, mail.Message.Personal) {
			assignee.Turn = nil
		}
	}
	if underWay(t) && creator != assignee {
		creator.Delegated--
	}
}

// underWay reports whether a task can end without its creator doing anything.
func underWay(t *task.Task) bool { return t.State.Open() && t.State != task.Blocked }

type taskPending struct {
	Task string `json:"task"`
}

func (e *taskPending) apply(s *State, _ *Role) { s.move(e.Task, task.Pending) }

type taskReady struct {
	Task string `json:"task"`
}

func (e *taskReady) apply(s *State, _ *Role) { s.move(e.Task, task.Ready) }

type taskBlocked struct {
	Task string `json:"task"`
}

func (e *taskBlocked) apply(s *State, _ *Role) { s.move(e.Task, task.Blocked) }

type taskStarted struct {
	Task string `json:"task"`
}

func (e *taskStarted) apply(s *State, _ *Role) { s.move(e.Task, task.Running) }

type taskDone struct {
	Task string `json:"task"`
	Text string `json:"text"`
}

func (e *taskDone) apply(s *State, r *Role) {
	t := s.move(e.Task, task.Done)
	t.Brief, t.Result = "", prompt.Clip(e.Text, maxKeptResult)
	s.moved(r)
}

type taskFailed struct {
	Task   string `json:"task"`
	Reason string `json:"reason"`
}

func (e *taskFailed) apply(s *State, _ *Role) {
	s.move(e.Task, task.Failed).Result = prompt.Clip(e.Reason, maxKeptResult)
}

type taskCancelled struct {
	Task   string `json:"task"`
	Reason string `json:"reason,omitempty"`
}

func (e *taskCancelled) apply(s *State, _ *Role) {
	s.move(e.Task, task.Cancelled).Result = prompt.Clip(e.Reason, maxKeptResult)
}

// taskReassigned also opens again a task that was given up.
type taskReassigned struct {
	Task     string `json:"task"`
	Assignee string `json:"assignee"`
	Reason   string `json:"reason,omitempty"`
}

func (e *taskReassigned) apply(s *State, r *Role) {
	t := s.Tasks.Get(e.Task)
	s.release(t)
	s.Tasks.Move(t, task.Pending)
	t.Assignee, t.Result, t.Hops = e.Assignee, "", r.Hops+1
	if e.Reason != "" {
		t.Brief = strings.TrimSpace(t.Brief + "\n\nReassigned by " + r.ID + ": " + e.Reason)
	}
	s.hold(t)
}
