package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/agentrt/agentrt/cmd/agentrt/internal/safe"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/tty"
	"github.com/agentrt/agentrt/cmd/agentrt/internal/view"
	"github.com/agentrt/agentrt/runtime"
)

var errNothingToCall = errors.New("--call tries the providers of an org, and there is no " + view.DefaultFile + " here\n  name one with -f, or write one with: agentrt init")

func checkup(ctx context.Context, org *runtime.Org, call bool) (runtime.Checkup, error) {
	if !call {
		return org.Checkup(ctx, runtime.CheckupOptions{})
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return org.Checkup(ctx, runtime.CheckupOptions{Call: true, Calling: func(provider string) {
		fmt.Fprintf(os.Stderr, "asking provider %s for one tiny tool call, which spends a few tokens outside any budget\n", safe.Line(provider))
	}})
}

// tried says how far the findings rest on real calls.
func (d diagnosis) tried() string {
	called := 0
	for _, p := range d.Providers {
		if p.Call != nil {
			called++
		}
	}
	switch called {
	case 0:
		return "no key or server was tried"
	case len(d.Providers):
		return "each provider has answered"
	}
	return "each provider that could be called has answered"
}

func (c *chart) call(call *runtime.CallCheck) {
	if call != nil {
		outcome, context := view.Call(call)
		c.field(tty.Faint, "model", call.Model)
		c.field(tty.Faint, "call", outcome)
		c.field(tty.Faint, "context", context)
	}
}
