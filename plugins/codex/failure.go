package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
)

const loginHint = "sign in with: " + loginCommand + ", or set api_key_env to the name of a variable that holds a key"

var classByName = map[string]hostabi.FailureClass{
	"unauthorized":              hostabi.FailAuth,
	"usageLimitExceeded":        hostabi.FailQuota,
	"rateLimitExceeded":         hostabi.FailRateLimit,
	"contextWindowExceeded":     hostabi.FailOverflow,
	"serverOverloaded":          hostabi.FailTransient,
	"internalServerError":       hostabi.FailTransient,
	"flexUnavailable":           hostabi.FailTransient,
	"policyCapacityUnavailable": hostabi.FailTransient,
}

// stumbled takes an error in the middle of a turn. With a login Codex's retries
// cannot be turned off, and may wait out a Retry-After of an hour. They go on
// only for a passing fault, as that is how it falls back from WebSocket to HTTP.
func (s *session) stumbled(params gjson.Result) {
	if !params.Get("willRetry").Bool() {
		return // the turn's end follows, with the same error
	}
	fail := s.failure(params.Get("error"))
	s.meter.flush()
	if fail.Class == hostabi.FailTransient || fail.Class == hostabi.FailFatal {
		s.log("trying again after: " + fail.Message)
	} else {
		s.host.Do(fail)
	}
}

func (s *session) failure(e gjson.Result) hostabi.Fail {
	message := cmp.Or(e.Get("additionalDetails").Str, e.Get("message").Str, "codex failed the turn, and did not say why")
	fail := hostabi.Fail{
		Class: classify(e.Get("codexErrorInfo"), message),
		// Of a bad request, Codex passes on the whole body.
		Message: cmp.Or(gjson.Get(message, "error.message").Str, message),
	}
	switch {
	case fail.Class == hostabi.FailAuth && usesLogin(s.open):
		fail.Hint = loginHint
	case fail.Class == hostabi.FailAuth && !s.open.HasKey:
		fail.Hint = "no key was sent: set api_key_env to the name of the variable that holds one"
	case fail.Class == hostabi.FailQuota, fail.Class == hostabi.FailRateLimit:
		fail.RetryAtUnix = s.resetsAt
	case fail.Class == hostabi.FailFatal && s.open.BaseURL != "":
		fail.Hint = "check this provider's model, and that base_url serves the Responses API; it usually ends in /v1"
	}
	return fail
}

// classify takes info as a name, or as an object that has a name for its one key.
func classify(info gjson.Result, message string) hostabi.FailureClass {
	if class, known := classByName[info.Str]; known {
		return class
	}
	switch status := info.Get("*.httpStatusCode"); {
	case status.Int() == 401, status.Int() == 403:
		return hostabi.FailAuth
	case status.Int() == 402:
		return hostabi.FailQuota
	case status.Int() == 413:
		return hostabi.FailOverflow
	case status.Int() == 429:
		return hostabi.FailRateLimit
	case status.Int() == 408, status.Int() >= 500:
		return hostabi.FailTransient
	case status.Int() != 0:
		return hostabi.FailFatal
	// Only its words tell a connection that was never made from one that broke.
	case strings.HasPrefix(message, "Connection failed"):
		return hostabi.FailUnreachable
	case status.Exists(), strings.HasPrefix(message, "stream disconnected"):
		return hostabi.FailTransient
	}
	return hostabi.FailFatal
}

// resetTime is when the last of the used-up windows opens again, or 0.
func resetTime(limits gjson.Result) (unix int64) {
	for _, name := range []string{"primary", "secondary"} {
		if window := limits.Get(name); window.Get("usedPercent").Float() >= 100 {
			unix = max(unix, window.Get("resetsAt").Int())
		}
	}
	return unix
}

// rejection is the failure for an error response. Their codes are all alike.
func rejection(method string, r response) hostabi.Fail {
	fail := hostabi.Fail{Class: hostabi.FailFatal, Message: "codex refused " + method + ": " + r.problem()}
	switch {
	case strings.Contains(r.problem(), "active writer"):
		fail.Class, fail.Hint = hostabi.FailTransient, "close the other codex that has this conversation open"
	case method == "thread/resume" && !strings.Contains(r.problem(), "config"):
		fail.Class = hostabi.FailConversationLost
	default:
		fail.Hint = "check that codex works by itself; this runner was tested with version " + testedVersion
	}
	return fail
}
