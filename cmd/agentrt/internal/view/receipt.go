package view

import (
	"cmp"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// NothingToStop says how a run stands that no process has.
func NothingToStop(file File, s api.Status) string {
	next := "its run is paused; continue it with: "
	if s.Result != nil {
		next = "its last run is over; start a new one with: "
	}
	return "nothing to stop: no process is running the org\n  " + next + file.Command("run") + "\n"
}

// Draining says whom a stop waits for, if anyone.
func Draining(file File, s api.Status, now time.Time) string {
	wait := draining(s, now)
	if wait == "" {
		return ""
	}
	return "stopping: " + wait + "\n  stop at once with: " + file.Command("stop", "--now") + "\n"
}

// Held says that a run begins no new turn, and whose turns go on.
func Held(file File, s api.Status) string {
	text := "paused: no new turn begins"
	if roles := working(s); len(roles) > 0 {
		text += "; still in a turn: " + list(roles)
	}
	return text + "\n  let it go on with: " + file.Command("pause", "--off") + "\n"
}

// Released says that a run goes on, given how it stood before.
func Released(before api.Status) string {
	text := ""
	if before.Held {
		text = "resumed: new turns may begin\n"
	}
	for _, pause := range before.Pauses {
		text += "ended the pause of provider " + safe.Line(pause.Provider) + ": its roles call it again\n"
	}
	return cmp.Or(text, "the run was not paused\n")
}

// Respawned says that a role has its new agent.
func Respawned(role, provider, model string) string {
	return safe.Line(role+" has a new agent, on "+seat(provider, model)) + "\n  if its first call fails, the old one comes back\n"
}

// Outputs says what --out has copied.
func Outputs(style tty.Style, o runtime.Outputs) string {
	if o.Dir == "" {
		return ""
	}
	p := &page{Style: style}
	p.literal("outputs", safe.Line(plural(len(o.Files), "file")+" copied to "+o.Dir))
	if len(o.Unmerged) > 0 {
		p.field("unmerged", safe.Line(list(o.Unmerged)+": copied from work that has passed no check"))
	}
	if len(o.Missing) > 0 {
		p.field("missing", safe.Line(list(o.Missing)))
	}
	return p.String()
}
