// Package engine joins a run's state machine to its store and its sessions.
//
// One goroutine owns a run. It takes the inputs that are waiting, commits their
// events in one transaction, and only then releases effects and replies.
package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/secret"
	"github.com/agentrt/agentrt/runtime/internal/session"
	"github.com/agentrt/agentrt/runtime/internal/store"
	"github.com/agentrt/agentrt/runtime/internal/team"
)

const (
	// maxTransaction is the size from which a transaction takes no more inputs.
	maxTransaction = 4 << 20
	// longestSleep bounds a wait for a deadline. Timers stand still while the
	// machine sleeps, and deadlines are by the wall clock. It is also how soon a disk
	// is looked at that an agent fills without a word.
	longestSleep = 5 * time.Second
)

// ErrStopped refuses an input to a run that is no longer running.
var ErrStopped = errors.New("the run has stopped")

// An Engine drives one run, from its start or resume until it pauses or ends.
type Engine struct {
	store *store.Store
	run   string
	team  *team.Team

	submissions chan submission
	// stopped is closed when no more input is taken, and done when all is over.
	stopped, done chan struct{}
	err           error

	// mu guards state against readers. It is held until a change is committed, so
	// that nobody sees what may yet be lost.
	mu    sync.RWMutex
	state *org.State
	// committed is closed and replaced after each commit.
	committed chan struct{}

	opener   Opener
	sessions map[string]Session
	running  sync.WaitGroup
	// ctx ends with the run, and its jobs with it. merging is the latest job on the run's
	// branch, and posting the latest for another org.
	ctx              context.Context
	cancel           context.CancelFunc
	merging, posting *job
	checkpoints      *checkpointer
	disk             diskWatch
	sampled          time.Time
}

// A submission is inputs that are committed together.
type submission struct {
	inputs       []org.Input
	conversation string
	entries      []session.Entry
	reply        chan error
}

// Start commits the inputs that start or resume a run, and then drives it.
func Start(st *store.Store, state *org.State, team *team.Team, first ...org.Input) (*Engine, error) {
	return StartWith(sessionsOf(team, st, state), st, state, team, first...)
}

// StartWith is like [Start], but takes its sessions from opener. With stand-ins for them,
// the engine can be measured alone.
func StartWith(opener Opener, st *store.Store, state *org.State, team *team.Team, first ...org.Input) (*Engine, error) {
	var t transaction
	for _, in := range secret.Redact(team.Secrets(), first) {
		if err := t.decide(state, time.Now(), in); err != nil {
			return nil, err
		}
		if start, is := in.(org.Start); is {
			if err := t.inherit(st, start); err != nil {
				return nil, err
			}
		}
	}
	if err := t.commit(st, state.Run); err != nil {
		return nil, err
	}
	e := &Engine{
		store: st, run: state.Run, team: team, state: state,
		submissions: make(chan submission), stopped: make(chan struct{}), done: make(chan struct{}),
		committed: make(chan struct{}), opener: opener, sessions: map[string]Session{},
		checkpoints: newCheckpointer(st, state.Run),
	}
	e.ctx, e.cancel = context.WithCancel(context.Background())
	go func() {
		e.perform(t.effects)
		e.err = e.loop()
		e.shutDown()
	}()
	return e, nil
}

// Run is the id of the engine's run.
func (e *Engine) Run() string { return e.run }

// Submit returns once the input's events are committed, or with its refusal. The
// org's secrets are cut out of it first, as a session does for its own.
func (e *Engine) Submit(ctx context.Context, in org.Input) error {
	return e.submit(ctx, submission{inputs: []org.Input{secret.Redact(e.team.Secrets(), in)}})
}

func (e *Engine) submit(ctx context.Context, s submission) error {
	s.reply = make(chan error, 1)
	select {
	case e.submissions <- s:
		return <-s.reply
	case <-e.stopped:
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// View calls read with the committed state, which it must neither change nor
// keep. It fails once a commit has.
func (e *Engine) View(read func(*org.State)) error {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.state == nil {
		return ErrStopped
	}
	read(e.state)
	return nil
}

// Done is closed once the run has paused or ended and every session is gone.
func (e *Engine) Done() <-chan struct{} { return e.done }

// Wait waits for Done. Its error says that a commit failed, which leaves the run
// as it was last stored.
func (e *Engine) Wait() error {
	<-e.done
	return e.err
}

func (e *Engine) loop() error {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for e.state.State == org.Running {
		alarm.Stop()
		if deadline := e.state.Deadline(); !deadline.IsZero() {
			alarm.Reset(min(time.Until(deadline), longestSleep))
		} else if len(e.sessions) > 0 {
			alarm.Reset(longestSleep)
		}
		var first submission
		select {
		case first = <-e.submissions:
		case <-alarm.C:
			first.inputs = []org.Input{org.Tick{}}
		}
		if err := e.transact(first); err != nil {
			return err
		}
	}
	return nil
}

// transact decides on first and whatever else is waiting, commits, and acts.
func (e *Engine) transact(first submission) error {
	var t transaction
	taken, refusals := []submission{first}, []error{nil}

	e.mu.Lock()
	now := time.Now()
	if pause, full := e.disk.check(e.store, now); full {
		_ = t.decide(e.state, now, pause) // a pause is never refused
	}
	e.sampleMemory(&t, now)
	for i := 0; i < len(taken); i++ {
		for _, in := range taken[i].inputs {
			refusals[i] = errors.Join(refusals[i], t.decide(e.state, now, in))
		}
		t.append(taken[i].conversation, taken[i].entries)
		if t.bytes < maxTransaction {
			select {
			case next := <-e.submissions:
				taken, refusals = append(taken, next), append(refusals, nil)
			default:
			}
		}
	}
	err := t.commit(e.store, e.run)
	if err != nil {
		e.state = nil
	} else if t.bytes > 0 {
		close(e.committed)
		e.committed = make(chan struct{})
	}
	e.mu.Unlock()

	if err == nil {
		e.perform(t.effects)
		e.checkpoints.note(t.bytes)
	}
	for i, s := range taken {
		if s.reply != nil {
			s.reply <- errors.Join(err, refusals[i])
		}
	}
	return err
}

func (e *Engine) shutDown() {
	close(e.stopped)
	e.cancel()
	for _, s := range e.sessions {
		s.Close(true)
	}
	e.running.Wait()
	e.checkpoints.close()
	close(e.done)
}
