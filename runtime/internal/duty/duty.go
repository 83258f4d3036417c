// Package duty decides when an org under serve runs: it resumes what is unfinished,
// keeps the schedule, and wakes the org for mail.
package duty

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/schedule"
)

// An Org is what a [Loop] looks after.
type Org interface {
	// Terms and Summons are called at every poll, so they must be cheap.
	Terms() (Terms, error)
	// Summons names the newest mail that is worth waking the org for, or is empty.
	Summons() string
	// Latest returns the zero status if the org has never run.
	Latest(context.Context) (api.Status, error)
	// Precheck says why a scheduled run is to be skipped.
	Precheck(context.Context) error
	// Start continues the unfinished run or begins one, as the org was last accepted.
	Start(context.Context) (Run, error)
	// Keep makes the record last.
	Keep(Record) error
	Tell(api.Notice)
}

// Terms are what the operator last accepted, and when.
type Terms struct {
	Accepted time.Time
	Schedule schedule.Schedule
}

// A Run is at work in this process.
type Run interface {
	ID() string
	Resumed() bool
	// Shelve pauses it for a shutdown: after its turns, or with now in the middle.
	Shelve(now bool)
	Wait() (api.Status, error)
}

// A Record is all that a loop needs to go on in another process.
type Record struct {
	api.Service
	// Planned is when Next was worked out.
	Planned time.Time `json:"planned,omitzero"`
	// Tries counts the resumes and failed starts since a run last went well, and Tried
	// is the time of the last.
	Tries int       `json:"tries,omitempty"`
	Tried time.Time `json:"tried,omitzero"`
	// Accepted and Summons are the last of each for which a run was started, or that a stop overruled.
	Accepted time.Time `json:"accepted,omitzero"`
	Summons  string    `json:"summons,omitempty"`
	// Stopped is a run that the operator stopped while it was paused.
	Stopped string `json:"stopped,omitempty"`
}

// errClosed refuses an order to a loop that is shutting down.
var errClosed = errors.New("agentrt serve is shutting down\n  try again once it is back")

// A Loop looks after one org. One goroutine, in [Loop.Run], owns its state.
type Loop struct {
	org   Org
	clock func() time.Time
	poll  time.Duration

	orders chan func(context.Context)
	closed chan struct{}

	record, kept Record
	news         []api.Notice
	terms        Terms
	// review is when to look at the latest run again, or zero.
	review time.Time
	// summons is the last that was considered.
	summons string

	// The org is idle, or has either prechecks or a run going.
	checked chan error
	run     Run
	since   time.Time
	ended   chan ending
}

type ending struct {
	status api.Status
	err    error
}

// New returns a loop that goes on from a record. It reads clock at least once in each
// poll, because timers stand still while a machine sleeps.
func New(org Org, record Record, clock func() time.Time, poll time.Duration) *Loop {
	record.Checking, record.Problem, record.Resume = false, "", time.Time{}
	return &Loop{org: org, clock: clock, poll: poll, record: record, orders: make(chan func(context.Context)), closed: make(chan struct{})}
}

// now is by the wall clock alone: the monotonic one does not count sleep.
func (l *Loop) now() time.Time { return l.clock().Round(0) }

// Run returns once ctx has ended and the org's run has paused. Closing cut stops that
// run in the middle of its turns.
func (l *Loop) Run(ctx context.Context, cut <-chan struct{}) {
	alarm := time.NewTimer(l.poll)
	defer alarm.Stop()
	for ctx.Err() == nil {
		l.step(ctx)
		l.keep()
		alarm.Reset(l.sleep())
		select {
		case <-alarm.C:
		case order := <-l.orders:
			order(ctx)
		case err := <-l.checked:
			l.afterPrechecks(ctx, err)
		case end := <-l.ended:
			l.afterRun(end)
		case <-ctx.Done():
		}
	}
	close(l.closed)
	l.drain(cut)
	l.keep()
}

func (l *Loop) sleep() time.Duration {
	sleep, now := l.poll, l.now()
	for _, due := range []time.Time{l.record.Next, l.review} {
		if due.After(now) {
			sleep = min(sleep, due.Sub(now))
		}
	}
	return sleep
}

func (l *Loop) drain(cut <-chan struct{}) {
	if l.checked != nil {
		<-l.checked // the tick stays due
	}
	if l.run == nil {
		return
	}
	l.run.Shelve(false)
	select {
	case end := <-l.ended:
		l.afterRun(end)
	case <-cut:
		l.run.Shelve(true)
		l.afterRun(<-l.ended)
	}
}

// Do calls order between the loop's own steps, and returns once its effects are in the
// record. A run that order returns becomes the loop's.
func (l *Loop) Do(ctx context.Context, order func() (Run, error)) error {
	reply := make(chan error, 1)
	do := func(ctx context.Context) {
		run, err := order()
		if run != nil {
			l.record.Tries = 0
			l.adopt(run, "at the operator's order")
		}
		l.step(ctx)
		l.keep()
		reply <- err
	}
	select {
	case l.orders <- do:
		return <-reply
	case <-l.closed:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Stop keeps the loop from resuming the org's paused run, except for mail that is yet to come.
func (l *Loop) Stop(ctx context.Context) error {
	return l.Do(ctx, func() (Run, error) {
		latest, err := l.org.Latest(ctx)
		if err == nil {
			l.record.Stopped, l.record.Summons, l.review = latest.Run, l.org.Summons(), l.now()
		}
		return nil, err
	})
}

// keep saves the record before it tells the news, so that whoever hears some finds it there.
func (l *Loop) keep() {
	if !reflect.DeepEqual(l.record, l.kept) {
		l.kept = l.record
		if err := l.org.Keep(l.record); err != nil {
			l.tell("problem", "", "the schedule's state cannot be saved, so a restart may repeat a tick: "+err.Error())
		}
	}
	for _, notice := range l.news {
		l.org.Tell(notice)
	}
	l.news = nil
}

func (l *Loop) tell(kind, run, text string) {
	l.news = append(l.news, api.Notice{Time: l.now(), Type: kind, Run: run, Text: text})
}
