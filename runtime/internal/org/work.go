package org

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/org/task"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

type doneArgs struct {
	Task   string `json:"task"`
	Result string `json:"result"`
}

func (d *decision) taskDone(call toolCall, args doneArgs) (string, error) {
	r := call.role
	t, err := d.findTask(args.Task)
	switch {
	case err != nil:
		return "", err
	case d.Role(t.Assignee) != r:
		return "", fmt.Errorf("%s is assigned to %s, and only they can finish it", t.ID, t.Assignee)
	case !t.State.Open():
		return "", alreadyClosed(t)
	case t.State == task.Deferred:
		return "", fmt.Errorf("%s is %s; you will get it then", t.ID, taskLine(t).State)
	case t.Due() != task.Ready:
		return "", fmt.Errorf("%s still waits for its dependencies (%s); you will get it when they are done", t.ID, prompt.List(t.Deps, maxListed))
	case t.State != task.Running && (d.Limits.Checked || t.Judges):
		return "", fmt.Errorf("%s has not started; end your turn to get it", t.ID)
	case t.Submitted:
		return "", fmt.Errorf("%s is being checked already; end your turn", t.ID)
	case slices.ContainsFunc(r.Batches, func(b *Batch) bool { return b.Task == t.ID }):
		return "", errors.New(prompt.Note("agents_at_work", nil))
	}
	if err := checkText("result", args.Result, true); err != nil {
		return "", err
	}
	if d.submit(r, t, args.Result) {
		return d.await(call, "check", t.ID)
	}
	return doneNote(r, t), nil
}

func doneNote(r *Role, t *task.Task) string {
	return prompt.Note("task_done", prompt.Facts{"Task": t.ID, "Creator": t.Creator, "Own": t.Creator == r.ID || t.Judges})
}

func (d *decision) finishTask(r *Role, t *task.Task, result string) {
	d.emit(r, &taskDone{Task: t.ID, Text: result})
	d.reportEnd(r, t, result)
}

func (d *decision) failTask(r *Role, t *task.Task, reason string) {
	d.emit(r, &taskFailed{Task: t.ID, Reason: reason})
	d.reportEnd(r, t, reason)
}

// reportEnd tells a task's creator how it ended, and moves its dependents on.
func (d *decision) reportEnd(by *Role, t *task.Task, text string) {
	if t.Judges {
		d.heedJudge(by, t, text)
	} else if creator := d.answerable(t); creator != by {
		subject := fmt.Sprintf("task %s %s: %s", t.ID, t.State, t.Title)
		d.post(by, creator, &messageSent{Task: t.ID, Subject: subject, Text: text, Hops: by.Hops + 1})
	}
	d.touch(d.Role(t.Creator))
	d.advanceDependents(t)
}

// answerable returns a task's creator, or who stands in for one that is gone.
func (s *State) answerable(t *task.Task) *Role {
	creator := s.Role(t.Creator)
	if creator.Phase == GivenUp {
		return s.managerOf(creator)
	}
	return creator
}

func (d *decision) advanceDependents(t *task.Task) {
	var creators []*Role
	blocked := map[*Role][]*task.Task{}
	for _, dependent := range d.Tasks.Dependents(t) {
		if d.advance(dependent) && dependent.State == task.Blocked {
			creator := d.answerable(dependent)
			if blocked[creator] == nil {
				creators = append(creators, creator)
			}
			blocked[creator] = append(blocked[creator], dependent)
		}
	}
	for _, creator := range creators {
		d.note(creator, "blocked", prompt.Facts{"Task": t.ID, "State": t.State, "Tasks": taskLines(blocked[creator])})
	}
}

// advance puts a task that has not started in the state that its dependencies
// call for, and reports whether that was a change.
func (d *decision) advance(t *task.Task) bool {
	due, assignee := t.Due(), d.Role(t.Assignee)
	switch {
	case !t.State.Open(), t.State == task.Running, t.State == due:
		return false
	case due == task.Ready:
		d.emit(assignee, &taskReady{Task: t.ID})
	case due == task.Blocked:
		d.emit(assignee, &taskBlocked{Task: t.ID})
	case due == task.Deferred:
		d.emit(assignee, &taskDeferred{Task: t.ID, Until: t.Until})
	default:
		d.emit(assignee, &taskPending{Task: t.ID})
	}
	return true
}

func (d *decision) listTasks(*Role, struct{}) (string, error) {
	return prompt.Note("tasks", prompt.Facts{"Tasks": taskLines(d.Tasks.Tasks)}), nil
}
