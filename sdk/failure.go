package sdk

import (
	"cmp"

	"github.com/agentrt/agentrt/hostabi"
)

// Cause tells people how a process ended, with the end of its stderr.
func Cause(exit hostabi.Exit) string {
	cause := cmp.Or(exit.Status, "no status")
	if len(exit.Body) > 0 {
		cause += "; the end of its stderr:\n" + string(exit.Body)
	}
	return cause
}

// Refusal is the failure of a session that cannot do without the action that was refused.
func Refusal(r hostabi.Refused) hostabi.Fail {
	return hostabi.Fail{Class: hostabi.FailFatal, Message: "the host refused the runner's " + r.Action + ": " + r.Reason}
}
