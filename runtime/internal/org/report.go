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
