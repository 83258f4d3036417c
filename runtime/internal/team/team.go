// Package team equips an org's roles for one run. It turns the org file into
// the settings of each session, and holds the servers that sessions share.
package team

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/agentrt/agentrt/runtime/internal/admit"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/gateway"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/network"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/post"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
	"github.com/agentrt/agentrt/runtime/internal/provider"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
	"github.com/agentrt/agentrt/runtime/internal/remote"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
	"github.com/agentrt/agentrt/runtime/internal/secret"
	"github.com/agentrt/agentrt/runtime/internal/toolclient"
	"github.com/agentrt/agentrt/runtime/internal/toolserver"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// A Plan is an org file with all that it refers to.
type Plan struct {
	File *config.Org
	// Modules has each runner's plugin, and Scripts each script file's rules.
	Modules map[string]*wasm.Module
	Scripts map[string]*rehearsal.Script
}

// A Site is the run that a team works on.
type Site struct {
	Goal, Workspace string
	Dir             home.Run
	Post            post.Office
	// Traces is the folder for a trace of each session, or empty.
	Traces string
	// Earlier is set for a follow-up.
	Earlier *org.Earlier
	// Unattended holds whatever the org file says.
	Unattended bool
	// Sandboxes is closed with the team.
	Sandboxes *sandbox.Site
}

// A Team is safe for concurrent use, and must be closed after its last session.
type Team struct {
	site Site
	// served gives roles' tools to their CLIs.
	served   toolserver.Server
	gateway  gateway.Server
	pool     *admit.Pool
	secrets  secret.Set
	recalled recollection
	grounds  grounds
	// fleet is nil unless some role runs on a worker.
	fleet *remote.Fleet

	mu sync.Mutex
	// revisions has each version of the org file that the run may be using, the latest last.
	// Sessions outlive a reload, so none is dropped, even for another of the same name.
	revisions []*revision
	// models has the scripted model of each script file, which is read once in a run.
	models map[string]*rehearsal.Server
	// clients has one for each distinct MCP server.
	clients []client
}

type client struct {
	*toolclient.Client
	server  config.MCPServer
	network network.Settings
}

// A revision does not change once it is made.
type revision struct {
	Plan
	name    string
	roles   map[string]*config.Role
	reports map[string][]prompt.Colleague
	access  map[string]provider.Access
	models  map[string]*rehearsal.Server
	outside map[string]*toolclient.Client
	// transport is under each provider's link, and trust gives processes the same roots.
	transport *http.Transport
	links     map[string]*provider.Link
	trust     []string
}

// role returns the one whose settings an agent has.
func (r *revision) role(id string) *config.Role { return r.roles[strings.ToLower(org.Root(id))] }

// New returns a team that has yet to adopt a plan.
func New(site Site, pool *admit.Pool) *Team {
	return &Team{site: site, pool: pool, models: map[string]*rehearsal.Server{}}
}

// Adopt makes the team ready for a version of the org file, and returns the spec
// by which the core takes it up. Until the core has, nothing changes.
func (t *Team) Adopt(plan Plan, choices []org.Choice) (org.Spec, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	spec := Spec(plan.File)
	r := &revision{
		Plan: plan, name: spec.Revision, roles: map[string]*config.Role{}, reports: map[string][]prompt.Colleague{},
		access: map[string]provider.Access{}, models: map[string]*rehearsal.Server{}, outside: map[string]*toolclient.Client{},
	}
	t.adoptSecrets(plan.File)
	for _, role := range plan.File.Roles {
		r.roles[strings.ToLower(role.ID)] = role
		r.reports[role.ReportsTo] = append(r.reports[role.ReportsTo], colleague(role))
	}
	for _, p := range plan.File.AllProviders() {
		r.access[p.Name] = provider.Resolve(p)
	}
	if err := t.connect(r); err != nil {
		return org.Spec{}, err
	}
	for _, server := range plan.File.MCPServers {
		r.outside[server.Name] = t.client(*server, r)
	}
	for file, script := range plan.Scripts {
		if t.models[file] == nil {
			model, err := rehearsal.Start(script)
			if err != nil {
				return org.Spec{}, err
			}
			t.models[file] = model
		}
		r.models[file] = t.models[file]
	}
	for _, c := range choices {
		if role := r.role(c.Role); role != nil {
			if moved, err := plan.File.Reseat(role, c.Provider, c.Model); err == nil {
				spec.Choices = append(spec.Choices, org.Choice{Role: c.Role, Seat: seat(moved.Provider, moved.Model, moved.Effort)})
			}
		}
	}
	t.revisions = append(t.revisions, r)
	return spec, nil
}

// client keeps a server running across a reload that does not change it.
func (t *Team) client(server config.MCPServer, r *revision) *toolclient.Client {
	file := r.File
	server.Place, server.Sandbox.At = config.Place{}, config.SandboxPlaces{}
	for _, c := range t.clients {
		if reflect.DeepEqual(c.server, server) && c.network == file.Network {
			return c.Client
		}
	}
	c := toolclient.New(&server, toolclient.Options{
		Dir: filepath.Dir(file.File), Wait: min(toolclient.MaxWait, file.Limits.ToolStall), Count: t.pool.Count, Secrets: &t.secrets,
		Sandbox: t.serverBox(server, file), Env: r.trust, Transport: r.transport,
	})
	t.clients = append(t.clients, client{c, server, file.Network})
	return c
}

func (t *Team) revision(name string) *revision {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range slices.Backward(t.revisions) {
		if r.name == name {
			return r
		}
	}
	return nil
}

// Vet answers the core's question whether a role can be given another seat.
func (t *Team) Vet(v org.Vet) org.Respawn {
	r, order := t.revision(v.Order.Revision), v.Order
	moved, err := r.File.Reseat(r.role(order.Role), v.Provider, v.Model)
	if err != nil {
		order.Unfit = err
	} else if problems := problemsOf(moved); len(problems) > 0 {
		order.Unfit = config.Problems(problems)
	} else {
		order.Seat = seat(moved.Provider, moved.Model, moved.Effort)
	}
	return order
}

// problemsOf lists what this machine lacks of what a role's provider needs of it.
func problemsOf(role *config.Role) []config.Problem {
	p := *role.Provider
	p.Remote = role.Worker != ""
	return provider.Resolve(&p).Problems
}

// Dispatch leaves mail with another org.
func (t *Team) Dispatch(ctx context.Context, d org.Dispatch) org.Dispatched {
	return t.site.Post.Dispatch(ctx, d.Parcel)
}

// Close stops the servers that the team started.
func (t *Team) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var closing sync.WaitGroup
	for _, c := range t.clients {
		closing.Go(c.Close)
	}
	closing.Wait()
	if t.fleet != nil {
		t.fleet.Close()
	}
	errs := []error{t.served.Close(), t.gateway.Close(), t.site.Sandboxes.Close()}
	for _, r := range t.revisions {
		r.disconnect()
	}
	for _, model := range t.models {
		errs = append(errs, model.Close())
	}
	return errors.Join(errs...)
}
