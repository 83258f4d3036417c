package org

import (
	"cmp"
	"slices"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org/mail"
	"github.com/agentrt/agentrt/runtime/internal/org/task"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

// maxDepResults bounds the results that one task's prompt quotes, together.
const maxDepResults = 256 << 10

// compose writes out the messages that are on their way to r.
func (s *State) compose(r *Role) []byte {
	var p prompt.Builder
	for _, m := range r.Mail.Sent {
		switch m.Kind {
		case mail.Goal:
			p.Goal(s.Goal, m.Repeat)
		case mail.Task:
			p.Task(s.describe(s.Tasks.Get(m.ID)), m.Repeat)
		case mail.Note:
			p.Note(m.Text)
		case mail.Briefing:
			p.Note(s.briefing(r))
		default:
			p.Mail(describeMail(m), m.Repeat)
		}
	}
	// A conversation that the host keeps can be continued without a word.
	if len(r.Mail.Sent) == 0 && r.Memory != MemoryHost {
		p.Note(prompt.Note("continue", nil))
	}
	return p.Bytes()
}

func describeMail(m mail.Message) prompt.Mail {
	return prompt.Mail{
		ID: m.ID, From: prompt.Name(m.From), Subject: m.Subject, Text: m.Text, Stamped: m.Stamped(),
		Foreign: m.Kind == mail.Foreign, Flagged: m.Flag != "", Withheld: m.Withheld,
	}
}

func (s *State) describe(t *task.Task) prompt.Task {
	out := prompt.Task{ID: t.ID, Title: t.Title, Brief: t.Brief, Creator: t.Creator}
	if t.Judges {
		out.Goal = s.Goal
	}
	if t.Rejection != nil {
		out.Rejection = prompt.Note("rejection", prompt.Facts{"Check": t.Rejection})
	}
	for _, id := range t.Deps {
		dep := s.Tasks.Get(id)
		out.Deps = append(out.Deps, prompt.Dependency{
			ID: dep.ID, Title: dep.Title, Result: prompt.Clip(dep.Result, maxDepResults/len(t.Deps)),
		})
	}
	return out
}

// briefing tells an agent with a new conversation what the old one knew that
// still matters. It fills about a third of the context at most, so that what
// filled the last conversation cannot fill this one.
func (s *State) briefing(r *Role) string {
	const maxBriefing, parts = 128 << 10, 5
	room := min(cmp.Or(s.fitted(r).Window, maxBriefing), maxBriefing) / parts
	facts := prompt.Facts{
		"Lead": r == s.lead(), "Goal": "", "Task": nil, "Errand": "", "Earlier": nil,
		"Summary": prompt.Clip(r.Conversation.Summary, room),
	}
	if s.Earlier != nil && r == s.lead() {
		facts["Earlier"] = s.Earlier.recalled(room / 2)
	}
	if r.Child != nil {
		facts["Errand"] = prompt.Clip(r.Child.Brief, room)
	} else if !r.Mail.Has(string(mail.Goal)) {
		facts["Goal"] = prompt.Clip(s.Goal, room)
	}
	if r.Task != "" && !r.Mail.Has(r.Task) {
		t := s.describe(s.Tasks.Get(r.Task))
		t.Brief, t.Goal, t.Rejection = prompt.Clip(t.Brief, room), prompt.Clip(t.Goal, room), prompt.Clip(t.Rejection, room)
		for i := range t.Deps {
			t.Deps[i].Result = prompt.Clip(t.Deps[i].Result, room/len(t.Deps))
		}
		facts["Task"] = t
	}
	facts["Tasks"] = taskLines(s.Tasks.Select(func(t *task.Task) bool {
		return t.ID != r.Task && (t.Creator == r.ID || t.Assignee == r.ID)
	}))

	heard := slices.DeleteFunc(slices.Clone(r.Turn.Heard), func(m mail.Message) bool {
		return m.From == "" && (m.Kind != mail.Note || standing(m.ID))
	})
	heard = heard[max(0, len(heard)-maxListed):]
	var unanswered []prompt.Mail
	for _, m := range heard {
		m.Text = prompt.Clip(m.Text, room/len(heard))
		unanswered = append(unanswered, describeMail(m))
	}
	facts["Mail"] = unanswered
	return prompt.Note("briefing", facts)
}

// taskLines lists the open tasks, and then as many of the latest others as fit.
func taskLines(tasks []*task.Task) prompt.TaskList {
	open := count(tasks, func(t *task.Task) bool { return t.State.Open() })
	skip := len(tasks) - open - max(0, maxListed-open)
	var list prompt.TaskList
	for _, t := range tasks {
		if !t.State.Open() && skip > 0 {
			skip--
		} else if len(list.Tasks) < maxListed {
			list.Tasks = append(list.Tasks, taskLine(t))
		}
	}
	list.More = len(tasks) - len(list.Tasks)
	return list
}

func taskLine(t *task.Task) prompt.TaskLine {
	line := prompt.TaskLine{ID: t.ID, State: t.State.Shown(), Assignee: t.Assignee, Title: t.Title, Deps: t.Deps, Result: t.Result}
	switch {
	case t.State == task.Deferred:
		line.State += " until " + t.Until.Format(time.RFC3339)
	case len(t.Into) > 0:
		line.State += " into " + prompt.List(t.Into, maxListed)
	case t.Submitted:
		line.State = "being checked"
	}
	return line
}
