package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime/api"
)

// readingTime is how long a request is on the screen before a key counts. What
// is typed sooner was meant for something else.
const readingTime = 500 * time.Millisecond

// present puts a request to the operator, if it still waits. On a terminal it
// returns once the request needs no answer from there.
func (p *progress) present(ctx context.Context, id string) {
	request, waits := p.pending(id)
	if !waits || p.shown[id] {
		return
	}
	p.shown[id] = true
	p.screen.Print("\n" + view.Request(p.screen.Style(), request))
	defer p.screen.Print("\n")
	keyboard, attended := tty.KeyboardOf(os.Stdin, os.Stderr)
	if !attended {
		p.screen.Print(view.Choices(p.file, request))
		return
	}

	asking, stop := p.whilePending(ctx, id)
	defer stop()
	decision, err := p.ask(asking, keyboard, request)
	if err != nil {
		if asking.Err() == nil { // the keyboard is gone
			p.screen.Print(view.Choices(p.file, request))
		}
		return
	}
	if err := p.run.Decide(ctx, id, decision); err != nil {
		p.aside("error", "your answer was not taken: "+err.Error())
	}
}

// pending finds a request that an answer would put back to work.
func (p *progress) pending(id string) (api.Request, bool) {
	status := p.status()
	i := slices.IndexFunc(status.Pending, func(r api.Request) bool { return r.ID == id })
	if i < 0 || status.State != api.Running && !status.Held || status.Stopping {
		return api.Request{}, false
	}
	return status.Pending[i], true
}

// whilePending returns a context that ends when the request is decided from
// elsewhere or withdrawn, or the run stops.
func (p *progress) whilePending(ctx context.Context, id string) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for waits := true; waits && sleep(ctx, refresh); {
			_, waits = p.pending(id)
		}
	}()
	return ctx, cancel
}

func (p *progress) ask(ctx context.Context, keyboard tty.Keyboard, request api.Request) (api.Decision, error) {
	if !sleep(ctx, readingTime) {
		return api.Decision{}, ctx.Err()
	}
	for {
		if err := keyboard.Discard(); err != nil {
			return api.Decision{}, err
		}
		p.screen.Ask(view.Question(p.screen.Style(), request))
		line, err := keyboard.ReadLine(ctx)
		if p.screen.Answered(err == nil); err != nil {
			return api.Decision{}, err
		}
		if decision, understood := parseAnswer(line); understood {
			return decision, nil
		}
		p.screen.Print("Type y or n, then Enter. After n you may add a reason for the agent.\n")
	}
}

// parseAnswer takes only a bare yes for an approval.
func parseAnswer(line string) (_ api.Decision, understood bool) {
	word, rest, _ := strings.Cut(line, " ")
	switch strings.ToLower(strings.TrimRight(word, ",:")) {
	case "y", "yes":
		return api.Decision{Approve: true}, rest == ""
	case "n", "no":
		return api.Decision{Reason: strings.TrimSpace(rest)}, true
	}
	return api.Decision{}, false
}
