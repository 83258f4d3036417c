package org

import (
	"cmp"
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/org/spend"
)

// lostOutput is the output charged for a call of unknown outcome that had no cap.
const lostOutput = 1024

// An OpenCall is a model call that may be using tokens.
type OpenCall struct {
	Call      int `json:"call"`
	Bytes     int `json:"bytes"`
	MaxOutput int `json:"max_output,omitempty"`
}

func (d *decision) grantCall(r *Role, ask hostabi.AskCall) {
	switch {
	case r.Phase != Working, r.Turn.withholdsCall():
		d.tell(r, hostabi.Interrupt{})
	case r.Turn.Calls >= d.Limits.MaxCalls && !r.summarising():
		d.interruptForCalls(r)
	default:
		call := OpenCall{Call: d.Calls + 1, Bytes: ask.Bytes, MaxOutput: r.MaxOutput}
		d.emit(r, &callGranted{call})
		d.tell(r, hostabi.Granted{Ask: ask.ID, Call: call.Call, MaxOutput: call.MaxOutput})
	}
}

type callGranted struct{ OpenCall }

func (e *callGranted) apply(s *State, r *Role) {
	s.Calls, s.Worked = e.Call, s.Updated
	r.Turn.Calls++
	if r.Conversation.Bytes, r.Conversation.Used = e.Bytes, 0; r.summarising() {
		r.Turn.SummaryCalls++
	}
	r.OpenCalls = append(r.OpenCalls, e.OpenCall)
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

// answered records a sign that r's provider works.
func (s *State) answered(r *Role) {
	if s.Reached == nil {
		s.Reached = map[string]bool{}
	}
	s.Reached[r.endpoint()], s.Worked, r.Retries = true, s.Updated, 0
	if !r.replacing() {
		r.Replacement = nil
	}
}

func (d *decision) recordUsage(r *Role, u hostabi.Usage) {
	amount := spend.Amount{
		Input: u.Input, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Output: u.Output, Estimated: u.Estimated,
	}
	if u.Priced {
		amount.NanoUSD, amount.Priced = u.NanoUSD, true
	}
	if u.Call != 0 || !amount.Empty() {
		d.emit(r, &usageRecorded{Call: u.Call, Amount: amount.At(r.Price)})
	}
}

// chargeLostCalls settles the calls whose outcome will never be known. The
// provider may have billed each in full.
func (d *decision) chargeLostCalls(r *Role) {
	for len(r.OpenCalls) > 0 {
		call := r.OpenCalls[0]
		amount := spend.Estimate(int64(call.Bytes), 0)
		amount.Output = int64(cmp.Or(call.MaxOutput, lostOutput))
		d.emit(r, &usageRecorded{Call: call.Call, Amount: amount.At(r.Price)})
	}
}

type usageRecorded struct {
	Call int `json:"call,omitempty"`
	spend.Amount
}

func (e *usageRecorded) apply(s *State, r *Role) {
	r.OpenCalls = slices.DeleteFunc(r.OpenCalls, func(c OpenCall) bool { return c.Call == e.Call })
	r.Spend.Add(e.Amount)
	s.Spend.Add(e.Amount)
	// Output that the provider has counted is an answer, whatever it held.
	if e.Output > 0 && !e.Estimated {
		s.answered(r)
	}
}
