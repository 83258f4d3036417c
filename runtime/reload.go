package runtime

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/team"
)

func (l *liveOrg) Reload(ctx context.Context) ([]api.Change, error) {
	l.reloading.Lock()
	defer l.reloading.Unlock()
	was := l.started.plan.File
	edited, err := l.started.host.Load(ctx, was.File)
	if err != nil {
		return nil, err
	}
	if missing := edited.Missing(); len(missing) > 0 {
		return nil, fmt.Errorf("%w\nthe run's own process must have them, so stop it and run it again", Problems(missing))
	}
	if !reflect.DeepEqual(edited.plan.File.Workspace, was.Workspace) {
		return nil, errors.New("a live run cannot change its [workspace]\n  change that back, or stop the run; it takes up a new check or setup with: agentrt run")
	}
	if edited.plan.File.Notify.WebhookEnv != was.Notify.WebhookEnv {
		return nil, errors.New("a live run cannot change its [notify]\n  stop it, and continue it with: agentrt run")
	}
	if movesRoles(was, edited.plan.File) {
		return nil, errors.New("a live run cannot change where its roles run\n  stop it, and continue it with: agentrt run")
	}
	var choices []org.Choice
	if err := l.engine.View(func(s *org.State) { choices = s.Choices() }); err != nil {
		return nil, err
	}
	spec, err := l.team.Adopt(edited.plan, choices)
	if err != nil {
		return nil, err
	}
	changes := []api.Change{}
	err = l.engine.View(func(s *org.State) {
		for _, c := range s.Changes(spec) {
			changes = append(changes, api.Change(c))
		}
	})
	if err != nil {
		return nil, err
	}
	if err := l.engine.Submit(ctx, org.Reload{Spec: spec}); err != nil {
		return nil, err
	}
	l.pool.SetLimits(team.Limits(edited.plan.File))
	_, err = edited.Accept()
	return changes, err
}

// movesRoles reports whether an edit changes where a role runs, or how that is reached.
func movesRoles(was, edited *config.Org) bool {
	if edited.UsesWorkers() && (!was.UsesWorkers() || was.Cluster.Server != edited.Cluster.Server || was.Cluster.Lease != edited.Cluster.Lease) {
		return true
	}
	return slices.ContainsFunc(edited.Roles, func(r *config.Role) bool {
		return slices.ContainsFunc(was.Roles, func(old *config.Role) bool {
			return strings.EqualFold(old.ID, r.ID) && !strings.EqualFold(old.Worker, r.Worker)
		})
	})
}
