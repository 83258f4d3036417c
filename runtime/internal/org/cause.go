package org

import "github.com/agentrt/agentrt/hostabi"

// A Cause is the kind of reason for which a run pauses. It tells whether the run may be
// resumed without its operator. What only the operator can mend has none.
type Cause string

// The causes.
const (
	Stopped     Cause = "stop"
	OnHold      Cause = "hold"
	Crashed     Cause = "crash"
	ShutDown    Cause = "shutdown"
	Outage      Cause = "outage"
	DiskFull    Cause = "disk"
	DailyBudget Cause = "daily_budget"
	TimeUp      Cause = "time"
)

// unlessHeld makes the operator's hold on a run outlast its process.
func (s *State) unlessHeld(cause Cause) Cause {
	if s.Held {
		return OnHold
	}
	return cause
}

func (f Failure) cause() Cause {
	if f.Class == hostabi.FailTransient || f.Class == hostabi.FailUnreachable {
		return Outage
	}
	return ""
}

func (a account) cause() Cause {
	if a.scope == scopeDay {
		return DailyBudget
	}
	return ""
}
