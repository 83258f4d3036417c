package view

import (
	"slices"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// Valid sums up an org file that has no mistakes.
func Valid(style tty.Style, file File, org *runtime.Org) string {
	p := &page{Style: style}
	roles := org.Roles()
	p.line("%s %s: org %s has %s", safe.Line(string(file)), p.Paint(tty.Good, "is valid"), safe.Line(org.Name()), plural(len(roles), "role"))
	p.seats(roles)
	p.budgets(org)
	p.sandboxes(roles)
	p.programs(org.Programs())
	p.keyUses(org.KeyUses())
	p.plugins(org.Plugins())
	return p.String()
}

// Opening says what a run is about to do. task is the goal that the user gave, if any.
func Opening(style tty.Style, file File, org *runtime.Org, s api.Status, resumed bool, task string) string {
	p := &page{Style: style}
	verb := "starting run"
	if resumed {
		verb = "continuing unfinished run"
	}
	p.line("%s: %s %s", p.Paint(tty.Strong, safe.Line(s.Org)), verb, s.Run)
	p.field("goal", p.clip(labelWidth, safe.Line(s.Goal)))
	if resumed && task == "" && org.Goal() != "" && org.Goal() != s.Goal {
		p.field("note", "the file has another goal; to give up this run for that one: "+file.Command("run", "--fresh"))
	}
	p.follows(s)
	p.seats(org.Roles())
	p.budgets(org)
	p.shift(s, s.Updated)
	p.sandboxes(org.Roles())
	p.literal("workspace", safe.Line(s.Workspace))
	p.branch(s)
	if resumed {
		p.spend(s, spenders(s)...)
	} else {
		p.today(s)
	}
	p.shortages(file, s, s.Updated)
	p.line("")
	return p.String()
}

// Joining says that a run which another process held has been released.
func Joining(style tty.Style, file File, s api.Status) string {
	p := &page{Style: style}
	p.line("%s: released paused run %s, and following it", p.Paint(tty.Strong, safe.Line(s.Org)), s.Run)
	p.field("goal", p.clip(labelWidth, safe.Line(s.Goal)))
	p.field("note", "it goes on in its own process, and Ctrl-C here stops it")
	p.field("", "an edited org file applies only after: "+safe.Line(file.Command("reload")))
	p.literal("workspace", safe.Line(s.Workspace))
	p.branch(s)
	p.spend(s, spenders(s)...)
	p.line("")
	return p.String()
}

// seats shows each role's runner, model and billing mode.
func (p *page) seats(roles []runtime.Role) {
	p.alike("roles", roles, withFallback(func(r runtime.Role) string { return join(", ", "runner "+r.Runner, model(r.Model), billing(r)) }))
	p.alike("workers", roles, func(r runtime.Role) string {
		if r.Worker == "" {
			return ""
		}
		return "on any worker with the label " + r.Worker
	})
}

// alike writes a row for each thing that there is to say, with the roles of which it is true.
func (p *page) alike(name string, roles []runtime.Role, say func(runtime.Role) string) {
	var texts []string
	holders := map[string][]string{}
	for _, r := range roles {
		text := safe.Line(say(r))
		if text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
		holders[text] = append(holders[text], r.ID)
	}
	var rows [][]string
	for _, text := range texts {
		rows = append(rows, []string{list(holders[text]), text})
	}
	p.table(name, rows)
}

func seat(provider, modelName string) string { return "provider " + provider + ", " + model(modelName) }

func model(name string) string {
	if name == "" {
		return "its default model"
	}
	return "model " + name
}

// withFallback describes a role, and its fallback too where that differs.
func withFallback(describe func(runtime.Role) string) func(runtime.Role) string {
	return func(r runtime.Role) string {
		if r.Fallback == nil || describe(*r.Fallback) == describe(r) {
			return describe(r)
		}
		return describe(r) + "; on its fallback, " + describe(*r.Fallback)
	}
}

// Key names a provider's key by its variable, which is empty if a command prints it.
func Key(variable string) string {
	if variable == "" {
		return "the key from its api_key_command"
	}
	return "the key in " + variable
}

func billing(r runtime.Role) string {
	switch r.Billing {
	case "key":
		return "billed to " + Key(r.KeyEnv)
	case "login":
		return "billed to its own login"
	case "none":
		return "no key"
	case "scripted":
		return "scripted and free"
	}
	return r.Billing
}
