package watch

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

const (
	// backlog is how many earlier events are read of a run that is under way.
	backlog = 20_000
	// longestLine is the most bytes that are kept of one event's text.
	longestLine = 16 << 10
	// gather is how long events are collected for one look at the status.
	gather = 125 * time.Millisecond
	// lookout is how often an org that nobody runs is checked for change, and
	// recovery how often one that could not be read is tried again, or serve's
	// plans are looked at, which are not in the store.
	lookout  = 500 * time.Millisecond
	recovery = 5 * time.Second
)

// news is how the run stands, and what has happened since the last news.
type news struct {
	status api.Status
	lines  []*view.Line
	// skipped says that the run's first events were not read.
	skipped bool
}

// trouble is why there is no news, and what serve has in store all the same.
type trouble struct {
	err     error
	service *api.Service
}

// A feed turns an org's runs into news.
type feed struct {
	console *runtime.Console
	file    view.File
	send    func(tea.Msg)

	run     string
	story   *view.Story
	seq     int64 // of the last event heard
	skipped bool
}

// followAll follows each run in turn, and each return of one, until ctx ends.
func (f *feed) followAll(ctx context.Context) error {
	for ctx.Err() == nil {
		revision, service := f.console.Revision(), f.console.Service()
		err := f.follow(ctx)
		if err != nil && ctx.Err() == nil {
			f.send(trouble{err, service})
		}
		broken := err != nil && !errors.Is(err, runtime.ErrNoRun)
		for waited := lookout; sleep(ctx, lookout) && f.console.Revision() == revision; waited += lookout {
			if waited%recovery == 0 && (broken || !reflect.DeepEqual(f.console.Service(), service)) {
				break
			}
		}
	}
	return ctx.Err()
}

// follow returns once no process has the latest run, and all of it has been sent.
func (f *feed) follow(ctx context.Context) error {
	status, err := f.console.Status(ctx)
	if err != nil {
		return err
	}
	if status.Run != f.run {
		f.begin(status)
	}
	f.send(news{status: status, skipped: f.skipped})

	ctx, cancel := context.WithCancel(ctx)
	lines := make(chan *view.Line, 256)
	var unheard error
	go func() {
		defer close(lines)
		unheard = f.hear(ctx, lines)
	}()
	defer func() {
		cancel()
		for range lines { //nolint:revive // it only waits for the end
		}
	}()
	for more := true; more; {
		var batch []*view.Line
		batch, more = collect(lines, pulse(status))
		if status, err = f.console.Status(ctx); err != nil || status.Run != f.run {
			return err
		}
		f.send(news{status, batch, f.skipped})
	}
	return unheard
}

func (f *feed) begin(s api.Status) {
	f.run, f.seq = s.Run, max(s.Seq-backlog, 0)
	if f.skipped = f.seq > 0; !f.skipped {
		s.Tasks = nil // the story hears of each as it is created
	}
	f.story = view.NewStory(f.file, s, view.Log)
}

// hear sends nil for an event that has no words, since it may change the status.
func (f *feed) hear(ctx context.Context, lines chan<- *view.Line) error {
	for event, err := range f.console.Events(ctx, f.run, api.EventQuery{After: f.seq, Follow: true}) {
		if err != nil {
			return err
		}
		f.seq = event.Seq
		line, err := f.story.Hear(event)
		if err != nil {
			return err
		}
		if line != nil {
			line.Shorten(longestLine)
		}
		lines <- line
	}
	return nil
}

// collect returns a moment after the first event, or without one after quiet.
func collect(lines <-chan *view.Line, quiet time.Duration) (batch []*view.Line, more bool) {
	due := time.NewTimer(quiet)
	defer due.Stop()
	for first := true; ; first = false {
		select {
		case <-due.C:
			return batch, true
		case line, open := <-lines:
			if !open {
				return batch, false
			}
			if line != nil {
				batch = append(batch, line)
			}
			if first {
				due.Reset(gather)
			}
		}
	}
}

// pulse is how soon the screen goes stale without an event: clocks run, and memory grows.
func pulse(s api.Status) time.Duration {
	ticking := func(m view.Member) bool {
		return m.Memory > 0 && m.State == "working" || m.WaitingFor == "memory" || !m.Until.IsZero() || m.Successor != nil
	}
	if s.Stopping || len(s.Pauses) > 0 || time.Since(s.Started) < time.Minute || slices.ContainsFunc(view.Members(s), ticking) {
		return time.Second
	}
	return 15 * time.Second
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
