package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/status"
	"github.com/agentrt/agentrt/runtime/internal/team"
)

// A CallCheck is what came of a real call to a provider.
type CallCheck struct {
	Model string `json:"model,omitempty"`
	// OK says that the model called the tool, or answered if its runner has no tools.
	OK     bool      `json:"ok"`
	TookMS int64     `json:"took_ms"`
	Spend  api.Spend `json:"spend"`
	// Context is in tokens, and 0 for a CLI. ContextBasis says how it is known: "given"
	// by the org file, from the "server" or the "catalogue", or "assumed".
	Context      int    `json:"context,omitempty"`
	ContextBasis string `json:"context_basis,omitempty"`
}

func (o *Org) callable(check ProviderCheck) bool {
	role := o.seatedOn(check.Name)
	if role == nil || len(check.Problems) > 0 {
		return false
	}
	p := role.Provider
	return p.Script == "" && p.Metered() && (!p.Remote || p.Runner.Kind == hostabi.KindAPI)
}

// call adds what came of it to check.
func (o *Org) call(ctx context.Context, check *ProviderCheck) error {
	role, began := o.seatedOn(check.Name), time.Now()
	trial, err := o.try(ctx, role)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	check.Call = &CallCheck{
		Model: role.Model, OK: trial.Passed && trial.Fail == nil, TookMS: time.Since(began).Milliseconds(), Spend: status.Spend(trial.Spend),
		Context: trial.Context.Tokens, ContextBasis: string(trial.Context.Basis),
	}
	if fit := trial.Context; fit.Warning != "" {
		check.Notes = append(check.Notes, fit.Warning+"; "+fit.Hint)
	}
	problem := config.Problem{Place: role.Provider.Place}
	switch {
	case trial.Fail != nil:
		problem.Cause, problem.Hint = trial.Fail.Message, trial.Fail.Hint
	case !trial.Passed:
		problem.Cause = fmt.Sprintf("the model did not make the call that it was asked for, and said %q", prompt.Line(trial.Said))
		problem.Hint = "agents need tool calls: turn them on in the server, or choose a model that has them"
	default:
		return nil
	}
	check.Problems = append(check.Problems, publish(config.Problems{problem})...)
	return nil
}

// seatedOn returns the first role that is on a provider, or would fall back to it.
func (o *Org) seatedOn(provider string) (first *config.Role) {
	for _, role := range o.plan.File.Roles {
		if role.Provider.Name == provider {
			return role
		}
		if other := role.Fallback; other != nil && other.Provider.Name == provider {
			first = cmp.Or(first, other)
		}
	}
	return first
}

func (o *Org) try(ctx context.Context, role *config.Role) (_ team.Trial, err error) {
	dir := home.Run(filepath.Join(o.host.home, "trials", rand.Text()))
	if err := os.MkdirAll(dir.Scratch(), 0o700); err != nil {
		return team.Trial{}, noStateFolder(err)
	}
	plan, file := o.plan, *o.plan.File
	plan.File, file.Workspace = &file, config.Workspace{Path: file.Workspace.Path, Mode: config.Empty}
	crew := team.New(team.Site{Workspace: dir.Scratch(), Dir: dir, Sandboxes: o.sandboxes(dir)}, nil)
	defer func() { err = errors.Join(err, crew.Close(), dir.Remove()) }()
	spec, err := crew.Adopt(plan, nil)
	if err == nil {
		_, err = crew.Begin(ctx, spec.Revision, org.Checkout{})
	}
	if err != nil {
		return team.Trial{}, err
	}
	return crew.Try(ctx, spec.Revision, role), nil
}
