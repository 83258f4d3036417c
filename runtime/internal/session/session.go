// Package session runs one live agent. It passes events to a plugin instance,
// checks the plugin's actions against its grants, and performs them.
//
// One goroutine owns a session. Each round it gathers what has happened, steps
// the plugin, commits what the plugin reported, and only then starts the I/O
// that the plugin asked for.
package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/secret"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// closeGrace is how long processes get to exit by themselves after Close.
const closeGrace = 2 * time.Second

// phase is how far a session has come. It only moves forward.
type phase int

const (
	opening phase = iota // the plugin is not ready
	open
	closing // the plugin has been told to close, and hears its processes out
	over    // the plugin hears nothing more
)

// A Session is one agent's connection to its provider.
type Session struct {
	cfg   Config
	inbox *inbox
	done  chan struct{}
	// ctx ends when the session is told to close or fails. It stops requests and
	// tools, but not processes, which get time to exit.
	ctx    context.Context
	cancel context.CancelFunc
	// reached says that the provider's server has answered.
	reached atomic.Bool
	// workers are the goroutines that do its I/O.
	workers sync.WaitGroup

	// The rest belongs to the session's goroutine.
	instance  *wasm.Instance
	trace     *trace
	berth     berth
	gate      *gate
	stopTools func()
	// forget gives up the secrets that the session has added.
	forget  []func()
	phase   phase
	failure *hostabi.Fail

	// What the current round has yet to do: tell the plugin, commit, and then start.
	events []hostabi.Event
	batch  Batch
	io     []func()

	turn      turn
	watchdog  watchdog
	history   history
	meter     meter
	gauge     gauge
	stored    stored
	sizer     sizer
	toolbox   toolbox
	processes map[int]*process
	requests  map[int]context.CancelFunc
	timers    map[int]*time.Timer
	// asks are the plugin's asks for a call or a permission that the core has not
	// answered.
	asks map[int]hostabi.Action
	// notes are what the session has to add to the next prompt.
	notes []string
	// explained is what the sandbox has been seen to forbid.
	explained []string
	// stderr is the end of what the latest process wrote there.
	stderr         fmt.Stringer
	refusals, logs int
	// hostID is the last id that the session gave to an ask of its own. These count
	// down from -1, so they are never the plugin's.
	hostID int
	// interruptedAt is what hostID was at the last interrupt.
	interruptedAt int
}

// Start begins a session, and returns at once.
func Start(cfg Config) *Session {
	if cfg.Secrets == nil {
		cfg.Secrets = &secret.Set{}
	}
	s := &Session{
		cfg: cfg, inbox: newInbox(), done: make(chan struct{}),
		processes: map[int]*process{}, requests: map[int]context.CancelFunc{},
		timers: map[int]*time.Timer{}, asks: map[int]hostabi.Action{},
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.reached.Store(cfg.Reached)
	go s.run()
	return s
}

// Tell passes on an event from the core. It never blocks.
func (s *Session) Tell(e hostabi.Event) { s.inbox.post(func() { s.hear(e) }) }

// Reconfigure gives the session the policy, own tools and stall limits of cfg. The
// model goes on seeing the tools that it was first offered. It never blocks.
func (s *Session) Reconfigure(cfg Config) {
	s.inbox.post(func() {
		if s.phase >= closing {
			return
		}
		s.cfg.Order, s.cfg.Tools, s.cfg.Stall, s.cfg.ToolStall = cfg.Order, cfg.Tools, cfg.Stall, cfg.ToolStall
		s.berth.Amend(cfg.Order)
		s.cfg.Open.Tools = slices.DeleteFunc(slices.Clone(s.cfg.Open.Tools), func(t hostabi.Tool) bool { return slices.Contains(cfg.Withheld, t.Name) })
		s.stockTools()
	})
}

// Close ends the session. With now, its processes are killed and not asked to
// exit. It never blocks, and may be called again to hurry it.
func (s *Session) Close(now bool) {
	s.inbox.post(func() { s.close(now) })
	s.cancel()
}

// Done is closed when the session's processes are gone and its last batch has
// been committed.
func (s *Session) Done() <-chan struct{} { return s.done }

func (s *Session) run() {
	defer close(s.done)
	s.keepSecret(s.cfg.Key)
	if err := s.open(); err != nil && s.ctx.Err() == nil {
		s.failToOpen(err)
	} else if err != nil {
		s.phase = over
	}
	for s.round(); s.phase < closing || len(s.processes) > 0; s.round() {
		select {
		case <-s.inbox.ready:
			s.inbox.drain()
		case <-s.watch():
			s.tick()
		}
	}
	s.end()
}

func (s *Session) open() error {
	if err := s.lodge(); err != nil {
		return err
	}
	s.sizeContext()
	opened := s.cfg.Open
	opened.Seed, opened.HasKey = rand.Text(), s.cfg.Key != ""
	if err := s.history.load(s.cfg.History, &opened); err != nil {
		return err
	}
	c := s.cfg.Conversation
	s.history.shorten(min(c.Trimmed, opened.Entries))
	s.gauge = gauge{used: c.Used, bytes: c.Bytes}
	if err := s.offerTools(&opened); err != nil {
		return err
	}
	err := s.openGate(&opened)
	if err != nil {
		return err
	}
	s.keepSecret(opened.MCPToken)
	if err := s.acquire(); err != nil {
		return err
	}
	s.meter.context = int64(len(opened.Body))
	s.send(opened)
	s.watchdog.feed()
	return nil
}

// round steps the plugin until it has heard everything.
func (s *Session) round() {
	for len(s.events) > 0 || len(s.batch.Inputs) > 0 || len(s.io) > 0 {
		s.step()
		s.commit()
		io := s.io
		s.io = nil
		for _, start := range io {
			if s.phase != over {
				start()
			}
		}
	}
	s.checkAlive()
	s.showActivity()
}

func (s *Session) step() {
	events := s.events
	if s.events = nil; len(events) == 0 || s.phase == over {
		return
	}
	// A step has its own deadline, and one that was cut short would lose usage.
	actions, err := s.instance.Step(context.Background(), events)
	if s.witness(events, err); err != nil {
		s.fail(hostabi.Fail{
			Class: hostabi.FailCrash, Message: err.Error(),
			Hint: "this is a fault in the plugin of runner " + s.cfg.Runner.Name + "; report it to its author",
		})
		return
	}
	if s.cfg.Trace != nil {
		s.cfg.Trace(events, actions)
	}
	if s.floods(actions) {
		return
	}
	s.meter.observe(actions)
	for _, a := range actions {
		if s.phase != over {
			s.perform(a)
		}
	}
}

func (s *Session) commit() {
	batch := s.batch
	if s.batch = (Batch{}); len(batch.Inputs)+len(batch.Entries) == 0 {
		return
	}
	if s.cfg.Commit(Batch{secret.Redact(s.cfg.Secrets, batch.Inputs), batch.Entries}) != nil {
		// The run is going down, and reports the error itself.
		s.abort()
	}
}

func (s *Session) send(e hostabi.Event) { s.events = append(s.events, e) }

func (s *Session) newHostID() int {
	s.hostID--
	return s.hostID
}

func (s *Session) submit(in org.Input) { s.batch.Inputs = append(s.batch.Inputs, in) }

func (s *Session) report(a hostabi.Action) { s.submit(org.Report{Origin: s.cfg.Origin, Action: a}) }

// afterCommit defers I/O until what has been reported so far is stored.
func (s *Session) afterCommit(start func()) { s.io = append(s.io, start) }

func (s *Session) close(now bool) {
	if s.phase < closing {
		s.phase = closing
		s.cancel()
		s.abandonCalls()
		s.send(hostabi.Close{})
		s.after(closeTimer, closeGrace, s.stopProcesses)
	}
	if now {
		for _, p := range s.processes {
			p.Kill()
		}
	}
}

// fail ends the session for a reason that the core must hear of.
func (s *Session) fail(f hostabi.Fail) {
	if s.phase < closing {
		if s.gate != nil {
			f = s.gate.explain(f)
		}
		if s.cfg.Explain != nil {
			f = s.cfg.Explain(f)
		}
		s.failure = new(s.berth.explain(f, s.cfg.Order))
	}
	s.abort()
}

func (s *Session) abort() {
	s.phase = over
	s.cancel()
	s.stopProcesses()
}

func (s *Session) end() {
	s.phase = over
	s.cancel()
	for _, t := range s.timers {
		t.Stop()
	}
	s.watchdog.rest()
	if s.gate != nil {
		s.gate.stop()
		s.inbox.drain() // for its last settlements
	}
	s.inbox.close()
	s.workers.Wait()
	if s.stopTools != nil {
		s.stopTools()
	}
	if s.instance != nil {
		s.instance.Release()
	}
	s.endTrace()
	s.chargeUnreported()
	s.vacate()
	s.submit(org.Ended{Origin: s.cfg.Origin, Fail: s.failure, Overgrown: s.berth.overgrown})
	s.commit()
	for _, forget := range s.forget {
		forget()
	}
}
