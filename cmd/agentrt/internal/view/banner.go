package view

import (
	"strings"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime/api"
)

// Banner is the top of the terminal view: how a run stands, what it has used,
// and then whatever is out of the ordinary, the most important first.
func Banner(style tty.Style, file File, s api.Status, now time.Time) string {
	p := &page{Style: style}
	p.title(s, now)
	p.gauges(gaugesOf(s))
	if s.Stopping {
		p.field("stopping", draining(s, now))
	}
	if s.State == api.Paused && !s.Held {
		p.literal("continue", p.Paint(tty.Strong, file.Command(continuing(s)...)))
	}
	if !Live(s) {
		p.plans(file, s.Service, now)
	}
	p.outcome(file, s)
	if s.Result != nil {
		p.field("branch", safe.Line(s.Result.Branch))
		p.kept(s.Result.Kept)
		p.field("problem", safe.Lines(s.Result.Problem)...)
	}
	p.undone(s)
	p.restoring(s)
	p.shift(s, now)
	p.shortages(file, s, now)
	p.edited(file, s.Service)
	return p.String()
}

// Unstarted stands in for the terminal view of an org that has no run. service may be nil.
func Unstarted(style tty.Style, file File, service *api.Service, now time.Time) string {
	p := &page{Style: style}
	p.line("The org has not been run yet.")
	p.plans(file, service, now)
	p.edited(file, service)
	p.line("Its run shows here once you start it with: %s", safe.Line(file.Command(continuing(api.Status{Service: service})...)))
	return p.String()
}

// plans has no countdown, since a view of an org that nothing runs is not drawn again.
func (p *page) plans(file File, s *api.Service, now time.Time) {
	if s == nil {
		return
	}
	p.field("problem", safe.Lines(file.Hint(s.Problem))...)
	if !s.Resume.IsZero() {
		p.field("resumes", "by itself at "+clock(now, s.Resume))
	} else if !s.Next.IsZero() {
		p.field("next run", "at "+clock(now, s.Next))
	}
	p.skipped(s, now)
}

func (p *page) title(s api.Status, now time.Time) {
	state := string(s.State)
	if s.Stopping {
		state = "stopping"
	}
	if !Live(s) {
		now = s.Updated
	}
	org, age := safe.Clip(safe.Line(s.Org), 24), lasted(now.Sub(s.Started))
	if allScripted(s) {
		age += ", scripted"
	} else if s.Scripted {
		age += ", partly scripted"
	}
	head := safe.Width(org + ": " + state + " " + age + "  ")
	p.line("%s: %s %s  %s", p.Paint(tty.Strong, org), p.Paint(toneOf(s.State), state), p.Paint(tty.Faint, age), p.clip(head, safe.Line(s.Goal)))
}

// Live reports whether some process has the run.
func Live(s api.Status) bool { return s.State == api.Running || s.Held }

// lasted leaves out the seconds after the first minute, so that a view can rest.
func lasted(d time.Duration) string {
	if d < time.Minute {
		return max(d, 0).Truncate(time.Second).String()
	}
	return strings.TrimSuffix(d.Truncate(time.Minute).String(), "0s")
}
