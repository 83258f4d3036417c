package team

import (
	"context"
	"path/filepath"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/remote"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// Connect reaches the server of the org's workers, if it has any. It must come before the
// first session.
func (t *Team) Connect(ctx context.Context, file *config.Org) (err error) {
	if file.UsesWorkers() {
		// A run's id has the time and some letters of chance, and its org's folder a digest.
		run := string(t.site.Dir)
		id := filepath.Base(filepath.Dir(filepath.Dir(run))) + "/" + filepath.Base(run)
		t.fleet, err = remote.Connect(ctx, file.Cluster.Server, file.Cluster.Lease, file.Name, id)
	}
	return err
}

func (t *Team) onWorker(revision string, role *config.Role, tree machine.Tree) machine.Machine {
	return remote.Machine{
		Fleet: t.fleet, Label: role.Worker, Trees: t.grounds.trees, Tree: tree,
		Terms: func(waiting func(string)) workspace.Terms { return t.terms(revision, waiting) },
		Setup: t.revision(revision).File.Workspace.Setup, Handouts: t.site.Dir.Handouts(role.ID),
	}
}

// handOut returns the path by which a role reads a file of its handouts.
func (t *Team) handOut(role, path string) string {
	if t.fleet == nil {
		return path
	}
	return t.fleet.HandOut(role, path)
}

// dismissWorkers has them delete the files of a run that has ended.
func (t *Team) dismissWorkers(ctx context.Context) {
	var roles []string
	for _, role := range t.revision(t.grounds.revision).File.Roles {
		roles = append(roles, role.ID)
	}
	t.fleet.Forget(ctx, t.grounds.trees, roles)
}
