package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/gateway"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
	"github.com/agentrt/agentrt/runtime/internal/secret"
)

// briefLimit is the longest rate limit that a CLI is left to wait out by itself,
// which is quicker than a new session. Some would sleep through hours in silence.
const briefLimit = 10 * time.Second

// Gateway is how a CLI's calls are sent through the metering gateway.
type Gateway struct {
	Server *gateway.Server
	// Upstream is the base URL of the provider's server.
	Upstream string
	// Secrets are those that the transport sends it.
	Secrets *secret.Set
	// Terms gives the price of the model that a call names, or nil, and the cap for
	// a call that has none.
	Terms func(model string) (price *spend.Price, maxOutput int)
}

// A gate is a session's side of the gateway. While there is one, its figures stand
// in place of the CLI's own reports, so no call counts twice.
type gate struct {
	s *Session
	// url and token are what the CLI is given for a server and a key.
	url, token string
	stop       func()

	// The rest belongs to the session's goroutine. waiting has the calls that the
	// core has yet to grant, by ask.
	waiting map[int]chan hostabi.Granted
	// retryAfter is the wait that the server last asked for, which few CLIs pass on.
	retryAfter time.Duration
	traffic    traffic
}

// traffic is which way a CLI's calls have been seen to go.
type traffic int

const (
	unseen traffic = iota
	around         // it has reported a call, and none has come through
	through
)

func (s *Session) openGate(opened *hostabi.Open) (err error) {
	cfg := s.cfg.Gateway
	if cfg == nil {
		return nil
	}
	g := &gate{s: s, waiting: map[int]chan hostabi.Granted{}}
	upstream := gateway.Upstream{BaseURL: cfg.Upstream, Key: s.cfg.Key, Wires: s.cfg.Runner.Wires, Transport: s.cfg.Transport, Secrets: cfg.Secrets}
	if g.url, g.token, g.stop, err = cfg.Server.Serve(upstream, g); err != nil {
		return err
	}
	s.keepSecret(g.token)
	g.url, err = s.berth.Reach(g.url)
	s.gate, opened.BaseURL, opened.HasKey = g, g.url, true
	return err
}

// Reserve is called by the gateway.
func (g *gate) Reserve(ctx context.Context, c gateway.Call) (id, maxOutput int, err error) {
	s, granted := g.s, make(chan hostabi.Granted, 1)
	price, maxOutput := s.cfg.Gateway.Terms(c.Model)
	maxOutput = cmp.Or(c.MaxOutput, maxOutput)
	maxOutput = max(min(maxOutput, cmp.Or(s.cfg.Open.MaxOutput, maxOutput)), c.MinOutput)
	call := org.Call{Model: c.Model, Bytes: c.Bytes, Input: c.Input, MaxOutput: maxOutput, MinOutput: c.MinOutput, Price: price}
	s.inbox.post(func() {
		g.traffic = through
		if s.phase < closing {
			call.Ask = s.newHostID()
			g.waiting[call.Ask] = granted
			s.submit(org.Gated{Origin: s.cfg.Origin, Call: call})
		}
	})
	// A call that is refused gets no answer: the core ends its turn or its session.
	select {
	case grant := <-granted:
		return grant.Call, grant.MaxOutput, nil
	case <-ctx.Done():
		s.inbox.post(func() { g.giveUp(call.Ask, granted) })
		return 0, 0, ctx.Err()
	}
}

// counted reports whether a CLI's own figures are for calls that the gateway has seen.
// Its variables may have sent it to another server, and those must cost something too.
func (g *gate) counted(u hostabi.Usage) bool {
	if g.traffic == through || u.Output == 0 || u.Unknown || u.Estimated {
		return true
	}
	if g.traffic == unseen {
		g.traffic = around
		g.s.notice("its program calls a model without the gateway, so its budget holds only by its own reports; " +
			"if the provider's env points it at a cloud, remove the provider's base_url and key")
	}
	return false
}

func (g *gate) giveUp(ask int, granted chan hostabi.Granted) {
	select {
	case grant := <-granted:
		g.settle(gateway.Settlement{Usage: hostabi.Usage{Call: grant.Call}})
	default:
		delete(g.waiting, ask)
		g.s.report(hostabi.Withdraw{Ask: ask})
	}
	g.s.watchdog.feed()
}

// grant reports whether the call was one of the gate's, and is still wanted.
func (g *gate) grant(e hostabi.Granted) bool {
	if g == nil || g.waiting[e.Ask] == nil {
		return false
	}
	g.waiting[e.Ask] <- e
	delete(g.waiting, e.Ask)
	return true
}

// waits reports whether a call waits for its grant. One from before an interrupt
// does not count, since the interrupt may have been its answer.
func (g *gate) waits() bool {
	return g != nil && slices.ContainsFunc(slices.Collect(maps.Keys(g.waiting)), func(ask int) bool { return ask < g.s.interruptedAt })
}

// Settle is called by the gateway. What the CLI makes of the reply reaches the
// session after this.
func (g *gate) Settle(settled gateway.Settlement) { g.s.inbox.post(func() { g.settle(settled) }) }

func (g *gate) settle(settled gateway.Settlement) {
	s := g.s
	delete(s.meter.calls, settled.Call)
	s.report(settled.Usage)
	if g.retryAfter = settled.RetryAfter; settled.Output > 0 {
		s.progress()
	}
	switch {
	case s.phase >= closing: // a failure would only cut its exit short
	case settled.Unreachable != nil:
		s.fail(hostabi.Fail{Class: hostabi.FailUnreachable, Message: settled.Unreachable.Error()})
	case settled.Status == http.StatusTooManyRequests && settled.RetryAfter > briefLimit:
		s.fail(hostabi.Fail{
			Class:   hostabi.FailRateLimit,
			Message: fmt.Sprintf("its server answered 429, and asked for a wait of %s", settled.RetryAfter.Round(time.Second)),
		})
	}
}

// explain adds to a CLI's failure what the gateway has kept from it or seen for it.
func (g *gate) explain(f hostabi.Fail) hostabi.Fail {
	if f.RetryAfterMS == 0 && f.RetryAtUnix == 0 {
		f.RetryAfterMS = g.retryAfter.Milliseconds()
	}
	f.Message = strings.ReplaceAll(f.Message, g.url, g.s.cfg.Gateway.Upstream)
	return f
}
