package antigravity

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/endpoint"
)

// failure explains a turn without a successful result. agy describes an error of
// its server's in a line of JSON on stderr; for the others there are only words.
func failure(result gjson.Result, exit hostabi.Exit) hostabi.Fail {
	_, line, _ := strings.Cut(string(exit.Body), "AGY_ERROR: ")
	details := gjson.Parse(line)
	cause := cmp.Or(result.Get("error").String(), details.Get("short_error").Str, result.Get("status").Str)

	f := hostabi.Fail{Message: "agy: " + cause, RetryAfterMS: resetIn(cause).Milliseconds()}
	if cause == "" {
		f.Message = "agy gave no result, and ended with " + sdk.Cause(exit)
	}
	words := strings.ToLower(f.Message)
	switch status := details.Get("status").Str; {
	case status == "UNAUTHENTICATED", strings.Contains(words, "authentication required"), strings.Contains(words, "authentication failed"):
		f.Class = hostabi.FailAuth
	case status == "RESOURCE_EXHAUSTED" && (f.RetryAfterMS > time.Minute.Milliseconds() || strings.Contains(words, "credits")):
		f.Class = hostabi.FailQuota
	case status == "RESOURCE_EXHAUSTED":
		f.Class = hostabi.FailRateLimit
	case cause == "":
		f.Class = hostabi.FailCrash
	case strings.Contains(words, "dial tcp"):
		f.Class = hostabi.FailUnreachable
	case details.Exists():
		f.Class = endpoint.Classify(int(details.Get("error_code").Int()), cause)
	default:
		f.Class = hostabi.FailCrash
	}
	return f
}

// resetIn reads "Resets in 2h26m13s." It is 0 where there is no such sentence.
func resetIn(cause string) time.Duration {
	_, rest, _ := strings.Cut(cause, "Resets in ")
	word, _, _ := strings.Cut(rest, " ")
	wait, err := time.ParseDuration(strings.TrimSuffix(word, "."))
	if err != nil {
		return 0
	}
	return wait
}
