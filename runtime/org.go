package runtime

import (
	"context"
	"errors"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
	"github.com/agentrt/agentrt/runtime/internal/team"
)

// An Org is a valid org file, as it was when it was loaded.
type Org struct {
	host *Host
	// file is named as the caller named it.
	file string
	plan team.Plan
	// copied says that it was read from the accepted copy.
	copied  bool
	survey  survey
	plugins []Plugin
}

// Load reads and checks an org file and its scripts. Their mistakes come back
// all at once, as [Problems].
func (h *Host) Load(ctx context.Context, file string) (*Org, error) {
	return h.load(ctx, config.Source{}, file)
}

func (h *Host) load(ctx context.Context, source config.Source, file string) (*Org, error) {
	roster, err := h.roster(ctx, source, file)
	if err != nil {
		return nil, err
	}
	checked, err := config.LoadFrom(source, file, roster.runners)
	if err != nil {
		return nil, published(err)
	}
	roster.note(checked)
	scripts, err := loadScripts(checked)
	if err != nil {
		return nil, err
	}
	plan := team.Plan{File: checked, Modules: roster.modules, Scripts: scripts}
	return &Org{host: h, file: file, plan: plan, plugins: roster.plugins, survey: takeSurvey(ctx, file, plan)}, nil
}

// loadScripts returns them by path, and adds their warnings to the file's.
func loadScripts(file *config.Org) (map[string]*rehearsal.Script, error) {
	var roles []string
	for _, role := range file.Roles {
		roles = append(roles, role.ID)
	}
	var all Problems
	scripts := map[string]*rehearsal.Script{}
	for _, p := range file.AllProviders() {
		if _, loaded := scripts[p.Script]; p.Script == "" || loaded {
			continue
		}
		script, err := rehearsal.Load(p.Script)
		scripts[p.Script] = script
		switch problems, ok := errors.AsType[config.Problems](err); {
		case ok:
			all = append(all, publish(problems)...)
		case err != nil:
			return nil, err
		default:
			file.Warnings = append(file.Warnings, script.Unmatched(roles)...)
		}
	}
	if len(all) > 0 {
		return nil, all
	}
	return scripts, nil
}

// Name is the org's name.
func (o *Org) Name() string { return o.plan.File.Name }

// Goal is the file's goal, which may be empty. A run keeps the one it began with.
func (o *Org) Goal() string { return cleanGoal(o.plan.File.Goal) }

// Drain is how long a stop lets running turns finish.
func (o *Org) Drain() time.Duration { return o.plan.File.Limits.Drain }

// Budgets returns the limits of each run, and of all runs in a day. They include the
// default where the file names none.
func (o *Org) Budgets() (run, daily api.Budget) {
	return publishBudget(o.plan.File.Budget), publishBudget(o.plan.File.Daily)
}

func publishBudget(b config.Budget) (out api.Budget) {
	if b.Tokens > 0 {
		out.Tokens = &b.Tokens
	}
	if b.NanoUSD > 0 {
		out.USD = new(float64(b.NanoUSD) / 1e9)
	}
	return out
}
