package org

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/org/task"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

type doneArgs struct {
	Task   string `json:"task"`
	Result string `json:"result"`
}

func (d *decision) taskDone(r *Role, args doneArgs) (string, error) {
	t, err := d.findTask(args.Task)
	switch {
	case err != nil:
		return "", err
	case d.Role(t.Assignee) != r:
		return "", fmt.Errorf("%s is assigned to %s, and only they can finish it", t.ID, t.Assignee)
	case !t.State.Open():
		return "", fmt.Errorf("%s is already %s", t.ID, t.State)
	case t.Due() != task.Ready:
		return "", fmt.Errorf("%s still waits for its dependencies (%s); you will get it when they are done", t.ID, prompt.List(t.Deps, maxListed))
	}
	if err := checkText("result", args.Result, true); err != nil {
		return "", err
	}
	d.finishTask(r, t, args.Result)
	return prompt.Note("task_done", prompt.Facts{"Task": t.ID, "Creator": t.Creator, "Own": t.Creator == r.ID}), nil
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
	if creator := d.answerable(t); creator != by {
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
	default:
		d.emit(assignee, &taskPending{Task: t.ID})
	}
	return true
}

type updateArgs struct {
	Task     string `json:"task"`
	Action   string `json:"action"`
	Reason   string `json:"reason"`
	Assignee string `json:"assignee"`
}

func (d *decision) updateTask(r *Role, args updateArgs) (string, error) {
	t, err := d.findTask(args.Task)
	if err != nil {
		return "", err
	}
	holder, creator := d.Role(t.Assignee), d.Role(t.Creator)
	if r != holder && r != creator && r != d.lead() && !d.manages(r, holder) && !d.manages(r, creator) {
		return "", fmt.Errorf("only the assignee of %s (%s), its creator (%s) or their managers may change it", t.ID, holder.ID, creator.ID)
	}
	action := strings.ToLower(args.Action)
	switch {
	case action != "fail" && action != "cancel" && action != "reassign":
		return "", errors.New(`action must be "fail", "cancel" or "reassign"`)
	case t.State == task.Done, t.State.GivenUp() && action != "reassign":
		return "", fmt.Errorf("%s is already %s", t.ID, t.State)
	}
	if err := checkText("reason", args.Reason, action == "fail"); err != nil {
		return "", err
	}
	// The holder must hear of it if it may have begun.
	begun := t.State == task.Running && holder != r && !holder.waitsToHear(t)

	switch action {
	case "fail":
		d.failTask(r, t, args.Reason)
	case "cancel":
		d.emit(r, &taskCancelled{Task: t.ID, Reason: args.Reason})
		d.reportEnd(r, t, args.Reason)
	default:
		to, err := d.recipient(args.Assignee)
		if err == nil {
			err = d.checkHops(r, to, r.Hops+1)
		}
		if err != nil {
			return "", err
		}
		d.emit(r, &taskReassigned{Task: t.ID, Assignee: to.ID, Reason: args.Reason})
		d.advance(t)
		d.advanceDependents(t)
	}
	d.touch(holder)
	if begun {
		text := prompt.Note("task_taken", prompt.Facts{"Task": t.ID, "By": r.ID, "Reason": args.Reason})
		working := holder.Phase == Working
		d.sendNote(holder, &noteSent{Text: text, Urgent: working, Quiet: true})
	}
	return fmt.Sprintf("%s is now %s, assigned to %s.", t.ID, t.State, t.Assignee), nil
}

// waitsToHear reports whether the task has certainly not reached the agent.
func (r *Role) waitsToHear(t *task.Task) bool {
	for _, m := range r.Mail.Waiting {
		if m.ID == t.ID {
			return !m.Repeat
		}
	}
	return false
}
