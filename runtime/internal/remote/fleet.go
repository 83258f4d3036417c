package remote

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// forgetPatience is how long the end of a run waits for a worker that is there, but full.
const forgetPatience = 10 * time.Second

// A Fleet is the workers of one run, as its host sees them. It is safe for concurrent use.
type Fleet struct {
	bus      *cluster.Bus
	org, run string

	mu    sync.Mutex
	seats map[string]*seat
	// used are the workers that may have files of the run.
	used map[string]bool
}

// A seat is one role's claim on a worker.
type seat struct {
	// turn has a token while a tenancy is being begun or joined.
	turn chan struct{}
	// last is its latest tenancy, or nil. It needs the fleet's mutex.
	last *tenancy
}

// Connect returns the fleet of an org's run, which must be closed after its last station.
// run must differ from every other on the server.
func Connect(ctx context.Context, server cluster.Server, lease time.Duration, org, run string) (*Fleet, error) {
	bus, err := cluster.Dial(ctx, server, cluster.Options{Lease: lease})
	if err != nil {
		return nil, err
	}
	return &Fleet{bus: bus, org: org, run: run, seats: map[string]*seat{}, used: map[string]bool{}}, nil
}

// Withdraw takes every role off its worker. None may have a station.
func (f *Fleet) Withdraw() {
	var leaving sync.WaitGroup
	f.mu.Lock()
	for _, seat := range f.seats {
		if t := seat.last; t != nil {
			leaving.Go(func() {
				t.retire()
				<-t.gone
			})
		}
	}
	f.mu.Unlock()
	leaving.Wait()
}

// Close withdraws, and disconnects.
func (f *Fleet) Close() {
	f.Withdraw()
	f.bus.Close()
}

func (f *Fleet) seat(role string) (*seat, *tenancy) {
	f.mu.Lock()
	defer f.mu.Unlock()
	role = strings.ToLower(role)
	if f.seats[role] == nil {
		f.seats[role] = &seat{turn: make(chan struct{}, 1)}
	}
	return f.seats[role], f.seats[role].last
}

func (f *Fleet) offer(b bid) cluster.Offer {
	b.Run = f.run
	detail, _ := json.Marshal(b) // it always can be
	return cluster.Offer{Label: b.Label, Org: f.org, Detail: detail}
}

// placeOn returns nil if that worker is gone or unwilling, or has no room once patience runs out.
func (f *Fleet) placeOn(ctx context.Context, worker string, offer cluster.Offer, patience time.Duration, waiting func(reason string)) *cluster.Placement {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	offer.Label = byName(worker)
	p, _ := f.bus.Place(ctx, offer, func(w cluster.Wait) { // the caller goes on without it
		switch w.Kind {
		case cluster.Evicting, cluster.Unreachable:
			waiting(w.Reason)
		case cluster.Full:
			waiting("its last worker, " + worker + ", has no room")
			time.AfterFunc(patience, cancel)
		default:
			cancel()
		}
	})
	return p
}

// HandOut gives a role a file from its folder of handouts on the host, and returns the
// path by which it can read that. For a role that has had no worker that is the same.
func (f *Fleet) HandOut(role, path string) string {
	_, t := f.seat(role)
	if t == nil {
		return path
	}
	_ = t.handOut(path) // its next tenancy is sent them all
	return t.handouts + filepath.Base(path)
}

func (t *tenancy) handOut(path string) error {
	content, err := os.ReadFile(path)
	if err == nil {
		_, err = call(context.Background(), t, handOut, file{filepath.Base(path), content})
	}
	return err
}

// Forget has the run's files deleted on the workers that its roles have used, unless one
// may hold work that is nowhere else. Those, and any that is away or full, do it in time.
func (f *Fleet) Forget(ctx context.Context, trees *workspace.Trees, roles []string) {
	ctx, cancel := context.WithTimeout(ctx, 2*forgetPatience)
	defer cancel()
	f.mu.Lock()
	workers := maps.Clone(f.used)
	f.mu.Unlock()
	spared := []string{""}
	for _, role := range roles {
		worker, unsaved := trees.LastWorker(role)
		if workers[worker] = true; unsaved {
			spared = append(spared, worker)
		}
	}
	maps.DeleteFunc(workers, func(worker string, _ bool) bool { return slices.Contains(spared, worker) })
	var asking sync.WaitGroup
	defer asking.Wait()
	for worker := range workers {
		asking.Go(func() {
			if p := f.placeOn(ctx, worker, f.offer(bid{Forget: true}), forgetPatience, func(string) {}); p != nil {
				p.Close()
			}
		})
	}
}
