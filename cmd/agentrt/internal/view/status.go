package view

import (
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

// finishedShown is how many of the latest finished tasks a status lists.
const finishedShown = 20

// Status shows a run as it stands.
func Status(style tty.Style, file File, s api.Status, now time.Time) string {
	p := &page{Style: style}
	p.standing(file, s, now)
	p.nextSteps(file, s)
	return p.String()
}

func (p *page) standing(file File, s api.Status, now time.Time) {
	p.headline(s, now)
	p.field("goal", p.clip(labelWidth, safe.Line(s.Goal)))
	p.outcome(file, s)
	p.field("stopping", draining(s, now))
	if len(s.Restore) > 0 && s.Result == nil {
		p.field("restoring", "one at a time: "+safe.Line(strings.Join(s.Restore, ", then ")))
	}
	var roles [][]string
	for _, r := range s.Roles {
		if strings.Contains(s.Reason, r.Reason) {
			r.Reason = "" // it is the run's, and shown above
		}
		roles = append(roles, []string{r.ID, tokens(r.Spend), dollars(r.Spend), safe.Line(activity(r, now))})
	}
	p.table("roles", roles)
	p.tasks(s.Tasks)
	p.spend(s)
}

// Ending shows how a run ended or paused.
func Ending(style tty.Style, file File, s api.Status) string {
	p := &page{Style: style}
	p.headline(s, s.Updated)
	p.outcome(file, s)
	p.spend(s)
	var roles [][]string
	for _, r := range s.Roles {
		if r.Spend.Tokens > 0 && len(s.Roles) > 1 {
			roles = append(roles, []string{r.ID, tokens(r.Spend), dollars(r.Spend)})
		}
	}
	p.table("", roles)
	p.nextSteps(file, s)
	return p.String()
}

// Footer is one row that says who works or waits, and what that has cost.
func Footer(style tty.Style, s api.Status, elapsed time.Duration) string {
	var order []string
	who := map[string][]string{}
	for _, r := range s.Roles {
		doing := stateOf(r)
		if doing == "idle" || doing == "parked" || doing == "removed" {
			continue
		}
		if who[doing] == nil {
			order = append(order, doing)
		}
		who[doing] = append(who[doing], r.ID)
	}
	// Where the row is too short, the waits are the first to go.
	if i := slices.Index(order, "working"); i > 0 {
		order = slices.Insert(slices.Delete(order, i, i+1), 0, "working")
	}
	parts := []string{elapsed.Truncate(time.Second).String(), cost(s)}
	if s.Held {
		parts = append(parts, "paused")
	}
	for _, doing := range order {
		parts = append(parts, list(who[doing])+" "+doing)
	}
	const echo = len("^C ") // must not wrap the row
	return style.Paint(tty.Faint, safe.Clip(safe.Line(strings.Join(parts, " · ")), style.Columns-echo))
}

func toneOf(state api.RunState) tty.Tone {
	switch state {
	case api.Achieved:
		return tty.Good
	case api.Failed:
		return tty.Bad
	case api.Paused, api.Partial:
		return tty.Warning
	}
	return tty.Strong
}

func (p *page) headline(s api.Status, now time.Time) {
	state, preposition := string(s.State), "for"
	if s.Stopping {
		state, preposition = "stopping", "after"
	}
	if s.Held {
		state, preposition = "paused in its live process", "after"
	} else if s.State != api.Running {
		now, preposition = s.Updated, "after"
	}
	p.line("%s: %s %s %s %s", p.Paint(tty.Strong, safe.Line(s.Org)), p.Paint(toneOf(s.State), state),
		preposition, span(now.Sub(s.Started)), p.Paint(tty.Faint, "(run "+s.Run+")"))
}

func (p *page) outcome(file File, s api.Status) {
	if s.Result != nil {
		p.field("summary", safe.Lines(strings.TrimSpace(s.Result.Summary))...)
	}
	p.field("reason", safe.Lines(strings.TrimSpace(s.Reason))...)
	p.field("hint", safe.Lines(file.Hint(strings.TrimSpace(s.Hint)))...)
	if len(s.Cut) > 0 {
		p.field("cut off", list(s.Cut)+", in the middle of a turn")
	}
}

func (p *page) tasks(tasks []api.Task) {
	var rows [][]string
	finished := 0
	for _, t := range slices.Backward(tasks) {
		if !open(t) {
			if finished++; finished > finishedShown {
				continue
			}
		}
		title := t.Title
		if (t.State == "pending" || t.State == "blocked") && len(t.Deps) > 0 {
			title += " (after " + list(t.Deps) + ")"
		}
		rows = append(rows, []string{t.ID, t.State, t.Assignee, safe.Line(title)})
	}
	slices.Reverse(rows)
	p.table("tasks", rows)
	if finished > finishedShown {
		p.field("", "and "+plural(finished-finishedShown, "finished task")+" before these; --json has all")
	}
}

func open(t api.Task) bool {
	return slices.Contains([]string{"pending", "ready", "running", "blocked"}, t.State)
}

func (p *page) spend(s api.Status) {
	text := cost(s)
	if s.Spend.CacheRead > 0 {
		text += "; " + count(s.Spend.CacheRead) + " more read from cache"
	}
	if s.Spend.Estimated {
		text += " (~ partly estimated)"
	}
	p.field("spent", text)
}

func (p *page) nextSteps(file File, s api.Status) {
	p.field("model", scripted(s))
	if s.Result != nil {
		p.literal("results", safe.Line(s.Result.Path))
	} else {
		p.literal("workspace", safe.Line(s.Workspace))
	}
	if len(s.Pending) > 0 {
		p.literal("inbox", plural(len(s.Pending), "request")+" to decide: "+file.Command("inbox"))
	}
	if s.State == api.Paused && !s.Held {
		p.literal("continue", p.Paint(tty.Strong, file.Command("run")))
	}
}

func allScripted(s api.Status) bool {
	return s.Scripted && !slices.ContainsFunc(s.Roles, func(r api.Role) bool { return !r.Scripted })
}

// scripted is empty if every model is real.
func scripted(s api.Status) string {
	if allScripted(s) {
		return "scripted: no real model is called, and nothing is billed"
	}
	var roles []string
	for _, r := range s.Roles {
		if r.Scripted {
			roles = append(roles, r.ID)
		}
	}
	if len(roles) == 0 {
		return ""
	}
	return "scripted for " + list(roles) + ", whose tokens are counted but not billed"
}

// Scripted is a line that says which models are scripted, if any is.
func Scripted(s api.Status) string {
	if text := scripted(s); text != "" {
		return "the model is " + text + "\n"
	}
	return ""
}
