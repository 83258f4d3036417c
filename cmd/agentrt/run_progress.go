package main

import (
	"context"
	"os"
	"sync/atomic"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime/api"
)

const (
	// refresh is how often the footer and an open question look at the run.
	refresh = 200 * time.Millisecond
	// spendInterval is the longest that spend goes unreported where there is no footer.
	spendInterval = 30 * time.Second

	stopAtOnce = "a second Ctrl-C or SIGTERM stops at once"
)

// progress shows a live run on stderr.
type progress struct {
	run    liveRun
	file   view.File
	screen *tty.Screen
	story  *view.Story
	// status returns the run as it stands, or the zero status if it has broken down.
	status func() api.Status
	// quiet leaves out all but stops and requests.
	quiet bool
	// signalled says that the operator has asked the run to stop.
	signalled atomic.Bool

	// shown has the requests that were put to the operator.
	shown map[string]bool
	// spent and spentAt are the last report of spend.
	spent   int64
	spentAt time.Time
}

func newProgress(ctx context.Context, run liveRun, o runOptions) *progress {
	p := &progress{
		run: run, file: o.file, screen: tty.NewScreen(os.Stderr, !o.asJSON), quiet: o.asJSON,
		shown: map[string]bool{}, spentAt: time.Now(),
	}
	p.status = func() api.Status {
		status, _ := run.Status(ctx) // Wait reports the error
		return status
	}
	status := p.status()
	if !run.Resumed() {
		status.Tasks = nil // the story hears of each as it is created
	}
	p.story = view.NewStory(o.file, status, view.Progress)
	return p
}

// follow returns when the run has paused or ended. While it waits for an answer
// it tells nothing more, so that the request stays in sight.
func (p *progress) follow(ctx context.Context) {
	for event, err := range p.run.Events(ctx) {
		if err == nil {
			err = p.show(ctx, event)
		}
		if err != nil {
			p.aside("error", "progress cannot be shown: "+err.Error())
		}
	}
}

func (p *progress) show(ctx context.Context, event api.Event) error {
	lines, err := p.story.Tell(p.screen.Style(), event)
	if err != nil {
		return err
	}
	if !p.quiet || event.Type == "run.stopping" {
		p.screen.Print(lines)
	}
	switch event.Type {
	case "run.stopping":
		if lines != "" && p.signalled.Load() {
			p.aside("", stopAtOnce)
		}
	case "run.resumed", "run.released":
		for _, request := range p.status().Pending {
			p.present(ctx, request.ID)
		}
	case "request.opened":
		var opened struct{ ID string }
		err = event.Decode(&opened)
		p.present(ctx, opened.ID)
	case "task.done", "task.failed":
		p.showSpend(event.Time)
	case "usage.recorded":
		if event.Time.Sub(p.spentAt) >= spendInterval {
			p.showSpend(event.Time)
		}
	}
	return err
}

func (p *progress) showSpend(at time.Time) {
	if p.quiet || p.screen.Live() {
		return
	}
	if status := p.status(); status.Spend.Tokens > p.spent {
		p.spent, p.spentAt = status.Spend.Tokens, at
		p.screen.Print(p.story.Spent(p.screen.Style(), at, status))
	}
}

// stop pauses the run for the operator. It does not wait for stderr, which may be
// blocked, so that a second signal is always heard.
func (p *progress) stop(reason string) {
	p.signalled.Store(true)
	draining := p.status().Stopping
	if p.run.Stop(reason); draining {
		go p.aside("stopping", "already; "+stopAtOnce)
	}
}

func (p *progress) aside(verb, text string) {
	p.screen.Print(p.story.Aside(p.screen.Style(), verb, text))
}

// keepFooter redraws the footer until ctx ends, and then removes it.
func (p *progress) keepFooter(ctx context.Context) {
	defer p.screen.SetFooter("")
	for began := time.Now(); p.screen.Live(); {
		p.screen.SetFooter(view.Footer(p.screen.Style(), p.status(), time.Since(began)))
		if !sleep(ctx, refresh) {
			return
		}
	}
}

// printEvents writes the run's events to stdout, for as long as that takes them.
func (p *progress) printEvents(ctx context.Context) {
	for event, err := range p.run.Events(ctx) {
		if err == nil {
			err = printJSON(event)
		}
		if err != nil {
			p.aside("error", err.Error()+"\nthe run goes on; its events are in: "+p.file.Command("logs", "--json"))
			return
		}
	}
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
