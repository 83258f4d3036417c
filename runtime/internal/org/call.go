package org

import (
	"cmp"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

// Sizes of a reply, in tokens.
const (
	// defaultOutput caps a call that asks for no cap, where a budget needs one.
	defaultOutput = 8192
	// usefulOutput is the least that is worth a call.
	usefulOutput = 256
	// ampleOutput is enough to go ahead with, rather than wait for other calls to
	// give back what they do not use.
	ampleOutput = 16_384
)

// A Call is a model call that an agent wants to make.
type Call struct {
	Ask   int `json:"ask"`
	Bytes int `json:"bytes"`
	// Model is set for a CLI's call, which need not be to its role's model.
	Model string `json:"model,omitempty"`
	// Input is an upper bound of its input tokens.
	Input int64 `json:"input"`
	// MaxOutput is its own cap, or 0. It is no use with a cap below MinOutput.
	MaxOutput int          `json:"max_output,omitempty"`
	MinOutput int          `json:"min_output,omitempty"`
	Price     *spend.Price `json:"price,omitempty"`
}

// A WaitingCall is held up by the reservations of others.
type WaitingCall struct {
	Role string `json:"role"`
	Call Call   `json:"call"`
}

// An OpenCall is granted, and holds a reservation until it is settled.
type OpenCall struct {
	ID int `json:"call"`
	Call
}

// bound is its reservation. A call has no cap only where no budget limits it.
func (c OpenCall) bound() spend.Amount {
	return spend.Bound(c.Input, int64(cmp.Or(c.MaxOutput, defaultOutput)), c.Price)
}

func (c OpenCall) addTo(sum spend.Limit, sign int64) spend.Limit {
	bound := c.bound()
	return spend.Limit{Tokens: sum.Tokens + sign*bound.Tokens(), NanoUSD: sum.NanoUSD + sign*bound.NanoUSD}
}

// askCall answers an API runner.
func (d *decision) askCall(r *Role, ask hostabi.AskCall) {
	if r.Phase != Working || r.Turn.withholdsCall() {
		d.tell(r, hostabi.Interrupt{})
		return
	}
	// No token is shorter than a byte, and what the provider has counted once it
	// will count the same again.
	input := int64(ask.Bytes)
	if c := r.Conversation; c.Used > 0 && ask.Bytes >= c.Bytes {
		input = min(input, c.Used+int64(ask.Bytes-c.Bytes))
	}
	d.wantCall(r, Call{Ask: ask.ID, Bytes: ask.Bytes, Input: input, MaxOutput: d.fitted(r).MaxOutput, Price: cmp.Or(r.RaisedPrice, r.Price)})
}

// Gated asks for a call that a CLI has sent to the gateway. The core answers with
// [hostabi.Granted], or by ending the turn or the session.
type Gated struct {
	Origin
	Call Call
}

func (in Gated) decide(d *decision) error {
	if r := d.agent(in.Origin); r != nil && r.Phase != Closing {
		d.wantCall(r, in.Call)
	}
	return nil
}

func (d *decision) wantCall(r *Role, call Call) {
	switch {
	case r.Phase == Working && (r.Turn.Yielded || r.Turn.Interrupted):
		d.tell(r, hostabi.Interrupt{})
	case r.Phase == Working && r.Turn.Calls >= d.Limits.MaxCalls && !r.summarising():
		d.interruptForCalls(r)
	case len(d.WaitingCalls) > 0 || d.serve(r, call) != nil:
		d.emit(r, &callWaiting{call})
	}
}

// serveCalls goes through the waiting calls in order, so that none starves. One that
// waits for its own role's budget holds up nobody else.
func (d *decision) serveCalls() {
	for i := 0; i < len(d.WaitingCalls); {
		switch short := d.serve(d.Role(d.WaitingCalls[i].Role), d.WaitingCalls[i].Call); {
		case short == nil:
			i = 0
		case short.scope == scopeRole:
			i++
		default:
			return
		}
	}
}

// serve grants a call or ends its session, or else returns the account in which it
// has to wait for room.
func (d *decision) serve(r *Role, call Call) *account {
	if d.providerPaused(r) {
		d.closeSession(r, false)
		return nil
	}
	wanted := int64(cmp.Or(call.MaxOutput, max(defaultOutput, call.MinOutput)))
	least := min(wanted, int64(max(usefulOutput, call.MinOutput)))
	accounts, enough := d.accounts(r), min(wanted, max(ampleOutput, least))
	for _, a := range accounts {
		affords := a.Affords(call.Input, call.Price, spend.Limit{})
		switch {
		case a.Budget.NanoUSD > 0 && call.Price == nil:
			d.pauseForPrice(r, cmp.Or(call.Model, r.Model, "its model"))
			return nil
		case affords < least:
			d.exhaust(r, a, "has no room for another call", spend.Bound(call.Input, least, call.Price))
			return nil
		}
		enough = min(enough, affords)
	}
	now := int64(spend.Unlimited)
	for _, a := range accounts {
		if now = min(now, a.Affords(call.Input, call.Price, a.reserved)); now < enough {
			return new(a)
		}
	}
	if now != spend.Unlimited {
		call.MaxOutput = int(min(wanted, now))
	}
	d.emit(r, &callGranted{OpenCall{ID: d.Calls + 1, Call: call}})
	d.tell(r, hostabi.Granted{Ask: call.Ask, Call: d.Calls, MaxOutput: call.MaxOutput})
	return nil
}

type callWaiting struct{ Call }

func (e *callWaiting) apply(s *State, r *Role) {
	s.WaitingCalls = append(s.WaitingCalls, WaitingCall{Role: r.ID, Call: e.Call})
}

func (s *State) waitsForCall(r *Role, ask int) bool {
	return slices.ContainsFunc(s.WaitingCalls, waitingCall(r, ask))
}

// dropCalls forgets a role's waiting call, or with 0 all of them.
func (s *State) dropCalls(r *Role, ask int) {
	s.WaitingCalls = slices.DeleteFunc(s.WaitingCalls, waitingCall(r, ask))
}

func waitingCall(r *Role, ask int) func(WaitingCall) bool {
	return func(w WaitingCall) bool { return w.Role == r.ID && (ask == 0 || w.Call.Ask == ask) }
}

type callWithdrawn struct {
	Ask int `json:"ask"`
}

func (e *callWithdrawn) apply(s *State, r *Role) { s.dropCalls(r, e.Ask) }

type callGranted struct{ OpenCall }

func (e *callGranted) apply(s *State, r *Role) {
	s.Calls, s.Worked, s.Reserved = e.ID, s.Updated, e.addTo(s.Reserved, +1)
	s.root(r).Reserved = e.addTo(s.root(r).Reserved, +1)
	s.dropCalls(r, e.Ask)
	r.OpenCalls = append(r.OpenCalls, e.OpenCall)
	r.Conversation.Asked = e.Bytes
	if r.Phase == Working {
		if r.Turn.Calls++; r.summarising() {
			r.Turn.SummaryCalls++
		}
	}
}

// observeCall counts a call that a CLI made without asking.
func (d *decision) observeCall(r *Role) {
	if r.Phase != Working {
		return
	}
	d.emit(r, &callObserved{})
	if r.Turn.Calls > d.Limits.MaxCalls && !r.Turn.Interrupted {
		d.interruptForCalls(r)
	}
}

type callObserved struct{}

func (*callObserved) apply(s *State, r *Role) {
	s.answered(r)
	r.Turn.Calls++
}
