package pi

import (
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/endpoint"
)

// failure classes the error of a model call. pi words it as "401: {…}", or as
// its provider's client does.
func (t *turn) failure(message string) hostabi.Fail {
	status, body := t.status, message
	if leading, err := strconv.Atoi(message[:min(3, len(message))]); err == nil {
		status = leading
	}
	if i := strings.IndexByte(message, '{'); i >= 0 {
		body = message[i:]
	}
	f := hostabi.Fail{Class: endpoint.Classify(status, body), Message: "pi: " + message, RetryAfterMS: t.retryAfterMS}
	switch {
	case strings.Contains(message, "usage limit"): // of a subscription, which comes as a 429
		f.Class = hostabi.FailQuota
	case status != 0:
	case strings.HasPrefix(message, "Connection error"), strings.HasPrefix(message, "fetch failed"):
		f.Class = hostabi.FailUnreachable
	case lacksLogin(message):
		f.Class = hostabi.FailAuth
	}
	return f
}

func rejection(command, message string) hostabi.Fail {
	if lacksLogin(message) {
		// The rest is advice for pi's own terminal view.
		cause, _, _ := strings.Cut(message, "\n")
		return hostabi.Fail{Class: hostabi.FailAuth, Message: "pi: " + cause}
	}
	return hostabi.Fail{Class: hostabi.FailFatal, Message: "pi refused the command " + command + ": " + message}
}

func exitFailure(exit hostabi.Exit) hostabi.Fail {
	f := hostabi.Fail{Class: hostabi.FailCrash, Message: "pi ended with " + sdk.Cause(exit)}
	if strings.Contains(string(exit.Body), `Error: Model "`) {
		f.Class, f.Hint = hostabi.FailFatal, "set model to one from: pi --list-models"
	}
	return f
}

// lacksLogin goes by pi's words, as nothing else marks these errors.
func lacksLogin(message string) bool {
	for _, start := range []string{"No API key", "No model selected", "Authentication failed", "OAuth refresh failed"} {
		if strings.HasPrefix(message, start) {
			return true
		}
	}
	return false
}
