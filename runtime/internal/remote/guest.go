package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/loopback"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
	"github.com/agentrt/agentrt/runtime/internal/secret"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

// A guest is one role's stay on this worker: the other side of a [tenancy].
type guest struct {
	*Worker
	bid       bid
	placement *cluster.Placement
	dir       home.Run
	sandboxes *sandbox.Site
	// secrets are the worker's own: its login, and those among the variables that the role inherits.
	secrets secret.Set
	serving sync.WaitGroup

	// These are set by open, before any other call is served.
	outpost *workspace.Outpost
	setup   string
	// trust has the variables that give setup the org's authorities.
	trust []string

	telling sync.Mutex
	notices *json.Encoder

	mu        sync.Mutex
	order     machine.Order
	posts     map[uint64]*post
	processes map[uint64]*machine.Process
	relays    map[string]*loopback.Server
	// idleSince is zero until it has had a session, and while any is not idle.
	idleSince time.Time
}

// A post is a station that a guest holds for the host.
type post struct {
	machine.Station
	idle      bool
	processes []uint64
}

// stay serves the placement until it has ended, and its processes are gone.
func (g *guest) stay() {
	defer g.depart()
	stream, err := g.placement.Listen(news).Accept()
	if err != nil {
		return
	}
	g.telling.Lock()
	g.notices = json.NewEncoder(stream)
	g.telling.Unlock()
	g.serving.Go(func() { g.watch(stream) })

	opening, err := g.placement.Listen(string(open)).Accept()
	if err != nil {
		return
	}
	if open.answer(g.placement.Context(), opening.(*cluster.Stream), g.open); g.outpost != nil {
		g.serveTree()
		g.serveStations()
	}
	if g.draining() {
		g.notify(0, machine.Notice{Kind: machine.Leaving})
	}
	<-g.placement.Done()
}

func (g *guest) depart() {
	g.killAll()
	g.serving.Wait()
	g.killAll() // one that was starting
	for id := range g.posts {
		_, _ = g.vacate(id) // there is nobody left to tell
	}
	for _, relay := range g.relays {
		_ = relay.Close() // its clients are gone
	}
	_ = g.sandboxes.Close() // what is left is in the system's temporary folder
}

func (g *guest) killAll() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, p := range g.processes {
		p.Kill()
	}
}

// listen serves each stream of a name on a goroutine of its own.
func (g *guest) listen(name string, serve func(*cluster.Stream)) {
	listener := g.placement.Listen(name)
	g.serving.Go(func() {
		for {
			stream, err := listener.Accept()
			if err != nil {
				return
			}
			g.serving.Go(func() { serve(stream.(*cluster.Stream)) })
		}
	})
}

func serve[Q, A any](g *guest, m method[Q, A], do func(context.Context, Q) (A, error)) {
	g.listen(string(m), func(s *cluster.Stream) { m.answer(g.placement.Context(), s, do) })
}

func (g *guest) notify(station uint64, n machine.Notice) {
	g.telling.Lock()
	defer g.telling.Unlock()
	if g.notices != nil {
		_ = g.notices.Encode(to[machine.Notice]{station, n}) // it fails only with the placement
	}
}

// watch follows what the host's sessions are doing.
func (g *guest) watch(stream io.Reader) {
	var shown to[machine.Activity]
	for in := newDecoder(stream); in.next(&shown) == nil; {
		g.mu.Lock()
		if p := g.posts[shown.ID]; p != nil && shown.Body >= machine.Busy && shown.Body <= machine.Ready {
			p.Show(shown.Body)
			p.idle = shown.Body == machine.Idle
			g.noteIdle()
		}
		g.mu.Unlock()
	}
}

func (g *guest) noteIdle() {
	g.idleSince = time.Time{}
	if !slices.ContainsFunc(slices.Collect(maps.Values(g.posts)), func(p *post) bool { return !p.idle }) {
		g.idleSince = time.Now()
	}
}

// vet holds an order to what the worker's operator allows, whatever its offer said.
func (g *guest) vet(o *machine.Order) error {
	if err := errors.Join(g.refuse(needsOf(*o, g.setup)), g.refuseEnv(o.Env)); err != nil {
		return g.refusal(err)
	}
	if !validID.MatchString(o.Agent) || !strings.EqualFold(o.Role, g.bid.Role) {
		return errors.New("the order is not for the role that was placed")
	}
	own := func(name string) bool {
		return strings.EqualFold(name, g.Server.TokenEnv) || strings.EqualFold(name, g.Server.PasswordEnv)
	}
	for _, names := range []*[]string{&o.Policy.Env, &o.Inherit, &o.Runner.Grants.Inherit} {
		*names = slices.DeleteFunc(*names, own)
	}
	*o = respell(*o, native)
	inherited := slices.Concat(
		secret.Declared(g.Server.TokenEnv, g.Server.PasswordEnv), secret.Declared(o.Inherit...),
		secret.Suspected(slices.Concat(secret.ProxyVariables, o.Policy.Env, o.Runner.Grants.Inherit)...),
	)
	// To cut out a part of its folder's name would leave no path that works.
	g.secrets.Add(slices.DeleteFunc(inherited, func(value string) bool { return strings.Contains(string(g.dir), value) })...)
	// Several orgs share one pool.
	o.Memory.Role, o.Memory.Kind = g.bid.Run+"/"+o.Memory.Role, g.bid.Run+"/"+o.Memory.Kind
	g.mu.Lock()
	defer g.mu.Unlock()
	g.order = *o
	return nil
}

func (g *guest) refusal(err error) error {
	return &machine.Unfit{Cause: fmt.Sprintf("worker %s refuses: %v", g.Name, err), Hint: "change the role, or what that worker allows"}
}

func (g *guest) open(ctx context.Context, o opening) (opened, error) {
	g.setup = o.Outline.Setup
	if err := g.vet(&o.Order); err != nil {
		return opened{}, err
	}
	run := filepath.Dir(string(g.dir))
	var err error
	if g.trust, err = o.Order.Network.Environ(g.sandboxes.Authorities); err != nil {
		return opened{}, err
	}
	outpost, has, err := workspace.OpenOutpost(ctx, g.dir, filepath.Join(run, "stock"), g.bid.Role, o.Outline)
	if err != nil {
		return opened{}, fmt.Errorf("worker %s cannot make a checkout: %w", g.Name, err)
	}
	g.outpost, g.sandboxes.Workspace = outpost, outpost.Place().Root
	return opened{has, g.dir.Handouts(g.bid.Role) + string(filepath.Separator)}, nil
}

func (g *guest) serveTree() {
	p := g.placement
	serve(g, stock, func(ctx context.Context, s shipment) (none, error) {
		return none{}, g.outpost.Stock(ctx, s.ID, fetch(ctx, p, s.Blob))
	})
	serve(g, copyIn, func(ctx context.Context, s shipment) (none, error) {
		return none{}, g.outpost.Copy(s.ID, fetch(ctx, p, s.Blob))
	})
	terms := sync.OnceValue(func() workspace.Terms { return g.terms(nil) }) // a sandbox is slow to work out
	serve(g, exchange, func(ctx context.Context, d delivery) (r returned, err error) {
		r.Return, err = g.outpost.Exchange(ctx, terms(), d.Delivery, fetch(ctx, p, d.Blob), func(pack io.ReadSeeker) (err error) {
			r.Blob, err = put(ctx, p, pack)
			return err
		})
		return r, err
	})
	serve(g, setUp, func(ctx context.Context, _ none) (string, error) {
		step := machine.Steps(func(n machine.Notice) { g.notify(0, n) })
		defer step("")
		return g.outpost.SetUp(ctx, g.terms(step))
	})
	serve(g, handOut, func(_ context.Context, f file) (none, error) {
		dir := g.dir.Handouts(g.bid.Role)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return none{}, err
		}
		return none{}, os.WriteFile(filepath.Join(dir, filepath.Base(f.Name)), f.Content, 0o600)
	})
	serve(g, reach, g.reach)
}

// terms are the role's, but let setup and git write where the role may not.
func (g *guest) terms(waiting func(step string)) workspace.Terms {
	g.mu.Lock()
	defer g.mu.Unlock()
	o, at := g.order, g.outpost.Place()
	env := slices.Concat(proc.Environ(o.Policy.Env...), at.Env)
	box := machine.Reaching(g.sandboxes.Box(sandbox.Needs{Name: o.Role, Settings: o.Sandbox, Table: o.SandboxTable, Dir: at.Dir, Env: env}), at, true)
	return workspace.Terms{
		Limit: o.ShellTimeout, Count: g.pool.Count, Secrets: &g.secrets, Waiting: waiting,
		Confine: func(spec *proc.Spec, _ workspace.Place) error {
			spec.Env = slices.Concat(env, spec.Env, g.trust)
			return box.Confine(spec)
		},
		Explain: func(output string, _ workspace.Place) string { return sandbox.Footnotes(box.Refusals(output)) },
	}
}
