package org

import "github.com/agentrt/agentrt/hostabi"

// Report carries a plugin's report, or an ask that the core answers: for a
// model call, or for one of the org's tools. The session has checked its
// figures, and added the stored entries to the size of a call. It has estimated
// what it can: a usage that is still Unknown is of a call that broke off.
type Report struct {
	Origin
	Action hostabi.Action
}

func (in Report) decide(d *decision) error {
	r := d.agent(in.Origin)
	if r == nil {
		return nil
	}
	switch a := in.Action.(type) {
	case hostabi.Ready:
		d.ready(r)
	case hostabi.Delivered:
		d.delivered(r, a.Prompt)
	case hostabi.Dropped:
		d.dropped(r, a.Prompt)
	case hostabi.TurnStarted:
		d.startTurn(r)
	case hostabi.TurnEnded:
		d.endTurn(r, a)
	case hostabi.AskCall:
		d.askCall(r, a)
	case hostabi.Called:
		d.observeCall(r)
	case hostabi.Usage:
		d.recordUsage(r, a)
	case hostabi.AskTool:
		d.callTool(r, a)
	case hostabi.Withdraw:
		d.withdraw(r, a.Ask)
	case hostabi.ResumeToken:
		d.markConversation(r, a.Token)
	case hostabi.ContextFill:
		d.emit(r, &conversationMeasured{Used: a.Used, Size: a.Size})
	default:
		d.transcribe(r, a)
	}
	return nil
}

// withdraw is for an ask that its session no longer waits on. What waits for no ask has 0 for one.
func (d *decision) withdraw(r *Role, ask int) {
	if ask == 0 {
		return
	}
	if d.waitsForCall(r, ask) {
		d.emit(r, &callWithdrawn{Ask: ask})
	}
	d.withdrawWait(r, ask)
	d.deferParcels(func(out Outgoing) bool { return out.Author == r.ID && out.Ask == ask })
	// A closing session withdraws everything, but the person's answer still counts.
	if q := find(r.Requests, func(q *Request) bool { return q.Ask == ask }); q != nil && r.Phase != Closing {
		d.emit(r, &requestClosed{ID: q.ID, Withdrawn: true})
	}
}
