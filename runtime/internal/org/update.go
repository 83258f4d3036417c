package org

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/org/task"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// longestBlock bounds how far off a task can be put.
const longestBlock = 90 * 24 * time.Hour

type updateArgs struct {
	Task     string        `json:"task"`
	Action   string        `json:"action"`
	Reason   string        `json:"reason"`
	Assignee string        `json:"assignee"`
	Until    string        `json:"until"`
	Tasks    []plannedTask `json:"tasks"`
	Into     string        `json:"into"`
}

// A taskAction is one action of org_task_update.
type taskAction struct {
	run func(d *decision, by *Role, t *task.Task, args updateArgs) (string, error)
	// ends says that it gives the task up, and reopens that it also applies to one that was.
	ends, reopens bool
}

var taskActions = map[string]taskAction{
	"fail":     {run: (*decision).failByHand, ends: true},
	"cancel":   {run: (*decision).cancelTask, ends: true},
	"block":    {run: (*decision).blockTask},
	"reassign": {run: (*decision).reassignTask, reopens: true},
	"split":    {run: (*decision).splitTask, reopens: true},
	"merge":    {run: (*decision).mergeTask, reopens: true},
}

func (d *decision) updateTask(r *Role, args updateArgs) (string, error) {
	u, known := taskActions[strings.ToLower(strings.TrimSpace(args.Action))]
	if !known {
		return "", errors.New("action must be one of: fail, block, cancel, reassign, split, merge")
	}
	t, err := d.changeable(r, args.Task, u.reopens)
	switch {
	case err != nil:
		return "", err
	case t.Judges && !u.ends:
		return "", fmt.Errorf("%s judges the goal, and can only be finished, failed or cancelled", t.ID)
	}
	if err := checkText("reason", args.Reason, false); err != nil {
		return "", err
	}
	holder, begun := d.Role(t.Assignee), d.begun(t, r)
	text, err := u.run(d, r, t, args)
	if err == nil {
		d.takeAway(t, holder, begun, r, args.Reason)
	}
	return text, err
}

// changeable finds a task that r may change as it stands.
func (s *State) changeable(r *Role, id string, evenGivenUp bool) (*task.Task, error) {
	t, err := s.findTask(id)
	if err != nil {
		return nil, err
	}
	switch holder, creator := s.Role(t.Assignee), s.Role(t.Creator); {
	case r != holder && r != creator && r != s.lead() && !s.manages(r, holder) && !s.manages(r, creator):
		return nil, fmt.Errorf("only the assignee of %s (%s), its creator (%s) or their managers may change it", t.ID, holder.ID, creator.ID)
	case !t.State.Open() && (!t.State.GivenUp() || !evenGivenUp):
		return nil, alreadyClosed(t)
	case t.Submitted:
		return nil, fmt.Errorf("%s is being checked; it can be changed if that fails", t.ID)
	}
	return t, nil
}

func alreadyClosed(t *task.Task) error {
	if len(t.Into) > 0 {
		return fmt.Errorf("%s was %s into %s", t.ID, t.State, prompt.List(t.Into, maxListed))
	}
	return fmt.Errorf("%s is already %s", t.ID, t.State)
}

// begun reports whether a role other than by may be working on t.
func (s *State) begun(t *task.Task, by *Role) bool {
	holder := s.Role(t.Assignee)
	if t.State != task.Running || holder == by {
		return false
	}
	for _, m := range holder.Mail.Waiting {
		if m.ID == t.ID {
			return m.Repeat
		}
	}
	return true
}

// takeAway stops the role that held a task before it was changed.
func (d *decision) takeAway(t *task.Task, holder *Role, begun bool, by *Role, reason string) {
	if d.touch(holder); begun {
		text := prompt.Note("task_taken", prompt.Facts{"Task": t.ID, "By": by.ID, "Reason": reason})
		d.sendNote(holder, &noteSent{Text: text, Urgent: holder.Phase == Working, Quiet: true})
	}
}

// tellCreator tells a task's creator of a change that it did not make, without waking it.
func (d *decision) tellCreator(by *Role, t *task.Task, reason string) {
	if creator := d.answerable(t); creator != by {
		d.sendNote(creator, &noteSent{Text: prompt.Note("task_changed", prompt.Facts{"By": by.ID, "Task": taskLine(t), "Reason": reason}), Quiet: true})
	}
}

// checkAmendment refuses a text that would be added to a brief which has no room for it.
func checkAmendment(t *task.Task, text, instead string) error {
	if size := len(t.Brief) + len(text); text != "" && size > mail.MaxText {
		return fmt.Errorf("that would bring the brief of %s to %d bytes, and the limit is %d; %s", t.ID, size, mail.MaxText, instead)
	}
	return nil
}

func updated(t *task.Task) string {
	return fmt.Sprintf("%s is now %s, assigned to %s.", t.ID, taskLine(t).State, t.Assignee)
}

func (d *decision) failByHand(by *Role, t *task.Task, args updateArgs) (string, error) {
	if err := checkText("reason", args.Reason, true); err != nil {
		return "", err
	}
	d.failTask(by, t, args.Reason)
	return updated(t), nil
}

func (d *decision) cancelTask(by *Role, t *task.Task, args updateArgs) (string, error) {
	d.emit(by, &taskCancelled{Task: t.ID, Reason: args.Reason})
	d.reportEnd(by, t, args.Reason)
	return updated(t), nil
}

func (d *decision) reassignTask(by *Role, t *task.Task, args updateArgs) (string, error) {
	to, err := d.recipient(args.Assignee)
	if err == nil {
		err = d.checkBehind(t.Parent, d.Role(t.Creator), to)
	}
	if err == nil {
		err = checkAmendment(t, args.Reason, "leave out the reason")
	}
	if err == nil {
		err = d.checkHops(by, to, by.Hops+1)
	}
	if err != nil {
		return "", err
	}
	d.emit(by, &taskReassigned{Task: t.ID, Assignee: to.ID, Reason: args.Reason})
	d.advance(t)
	d.advanceDependents(t)
	return updated(t), nil
}

func (d *decision) blockTask(by *Role, t *task.Task, args updateArgs) (string, error) {
	given := strings.TrimSpace(args.Until)
	until, err := time.Parse(time.RFC3339, given)
	if wait, notLength := parseLength(given); notLength == nil {
		until, err = d.now.Add(wait), nil
	}
	if err != nil || until.Before(d.now) || until.Sub(d.now) > longestBlock {
		return "", fmt.Errorf(`until must be a wait such as "30m", or a time such as %q, which is now; at most %d days off`,
			d.local.Format(time.RFC3339), longestBlock/(24*time.Hour))
	}
	if err := checkAmendment(t, args.Reason, "leave out the reason"); err != nil {
		return "", err
	}
	d.emit(by, &taskPostponed{Task: t.ID, Until: until.UTC(), Reason: args.Reason})
	d.advance(t)
	d.tellCreator(by, t, args.Reason)
	return updated(t), nil
}

// wakeTasks makes ready the tasks whose time has come.
func (d *decision) wakeTasks() {
	for len(d.Deferred) > 0 && !d.now.Before(d.Tasks.Get(d.Deferred[0]).Until) {
		t := d.Tasks.Get(d.Deferred[0])
		d.emit(d.Role(t.Assignee), &taskReady{Task: t.ID})
	}
}
