package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/admit"
	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/remote"
)

// WorkerOptions set up a [Worker]. Its errors name them as the flags of agentrt worker.
type WorkerOptions struct {
	// NATS is the server's address. It and the login are as in an org file's [cluster].
	NATS                        string
	Credentials                 string
	TokenEnv, User, PasswordEnv string
	TLSCA, TLSCert, TLSKey      string

	// Labels are those of the roles that it runs. It needs one.
	Labels []string
	// Name must differ from every other worker's. The default does, and stays the same.
	Name string
	// Capacity is how many roles it holds at once, each with its sub-agents. The default is 4.
	Capacity int
	// MemoryReserve and MemoryLimit are sizes, such as "2GiB", as under [memory]. They are
	// for all its roles together.
	MemoryReserve, MemoryLimit string
	// Orgs are the names of the only orgs that it serves, and Programs the only ones that it
	// starts for them, with "shell" for commands. Either may be empty, which sets no limit.
	Orgs, Programs []string

	// Notify, unless it is nil, is told who comes and goes, from any goroutine.
	Notify func(WorkerEvent)
}

// A WorkerEvent is a role's arrival on a worker or its departure, or the loss or return of
// the worker's NATS server.
type WorkerEvent struct {
	Time time.Time `json:"time"`
	// Type is "role.arrived", "role.left", "server.lost" or "server.back".
	Type string `json:"type"`
	Host string `json:"host,omitempty"`
	Org  string `json:"org,omitempty"`
	Role string `json:"role,omitempty"`
	// Reason is why a role's lease was lost, if it was, or the server.
	Reason string `json:"reason,omitempty"`
}

// A Worker runs the processes and workspace tools of other machines' roles. It is safe for
// concurrent use.
type Worker struct {
	_      growing
	worker *remote.Worker
	pool   *admit.Pool
}

// Work makes this machine a worker. ctx bounds only the start.
func (h *Host) Work(ctx context.Context, o WorkerOptions) (*Worker, error) {
	server := cluster.Server{
		URL: o.NATS, Credentials: o.Credentials, TokenEnv: o.TokenEnv, User: o.User, PasswordEnv: o.PasswordEnv,
		CA: o.TLSCA, Cert: o.TLSCert, Key: o.TLSKey,
	}
	limits, err := o.check()
	if err := cmp.Or(err, server.Check(cluster.Flag)); err != nil {
		return nil, err
	}
	hidden := []string{h.home, h.cache}
	for _, file := range []string{o.Credentials, o.TLSKey} {
		if path, err := filepath.Abs(file); err == nil && file != "" {
			hidden = append(hidden, path)
		}
	}
	w := &Worker{pool: h.admitter.Pool(limits, nil)}
	w.worker, err = remote.Start(ctx, remote.Options{
		Server: server, Home: h.home, Hidden: hidden, Name: o.Name, Labels: o.Labels, Capacity: cmp.Or(o.Capacity, 4),
		Orgs: o.Orgs, Programs: o.Programs, Report: o.report,
	}, w.pool)
	if err != nil {
		w.pool.Close()
		return nil, err
	}
	return w, nil
}

func (o WorkerOptions) check() (limits admit.Limits, err error) {
	switch bad := slices.IndexFunc(o.Labels, func(l string) bool { return !config.IsLabel(l) }); {
	case o.NATS == "" || len(o.Labels) == 0:
		return limits, errors.New("a worker needs a server and a label\n  give both, as in: agentrt worker --nats nats://127.0.0.1:4222 --label big")
	case bad >= 0:
		return limits, fmt.Errorf("--label: %q cannot be a label\n  use letters, digits, - and _", o.Labels[bad])
	case o.Capacity < 0:
		return limits, errors.New("--capacity cannot be negative\n  give the number of roles that this machine can hold at once")
	}
	if limits.Reserve, err = config.ParseSize(cmp.Or(o.MemoryReserve, "1GiB")); err != nil {
		return limits, fmt.Errorf("--memory-reserve: %w", err)
	}
	if limits.Limit, err = config.ParseSize(cmp.Or(o.MemoryLimit, "0MiB")); err != nil {
		return limits, fmt.Errorf("--memory-limit: %w", err)
	}
	return limits, nil
}

func (o WorkerOptions) report(e remote.Event) {
	if o.Notify == nil {
		return
	}
	o.Notify(WorkerEvent{Time: time.Now(), Type: string(e.Type), Host: e.Host, Org: e.Org, Role: e.Role, Reason: e.Reason})
}

// Name is how hosts speak of it.
func (w *Worker) Name() string { return w.worker.Name }

// Stop takes no more roles, and has each leave for another worker when its turn ends. It
// does not wait for that.
func (w *Worker) Stop() { w.worker.Drain() }

// Kill is like [Worker.Stop], but has running turns cut off. Their work still goes to
// their hosts.
func (w *Worker) Kill() { w.worker.Halt() }

// Wait returns once it has been stopped, and all its roles have left.
func (w *Worker) Wait() {
	<-w.worker.Done()
	w.pool.Close()
}
