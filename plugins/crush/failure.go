package crush

import (
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/endpoint"
)

// Crush keeps nothing of an error's structure but the name of its HTTP status,
// which it puts between its own words and the server's.
var statusByName = map[string]int{
	"bad request": 400, "unauthorized": 401, "payment required": 402, "forbidden": 403, "not found": 404,
	"request entity too large": 413, "unprocessable entity": 422, "too many requests": 429,
	"internal server error": 500, "bad gateway": 502, "service unavailable": 503, "gateway timeout": 504,
}

func failure(complaint string) hostabi.Fail {
	return hostabi.Fail{Class: classify(complaint), Message: "crush: " + complaint}
}

// isRefusal reports whether a turn ended on a request that no model took up.
func isRefusal(end hostabi.Action) bool {
	switch fail, _ := end.(hostabi.Fail); fail.Class {
	case hostabi.FailAuth, hostabi.FailQuota, hostabi.FailRateLimit, hostabi.FailUnreachable, hostabi.FailFatal:
		return true
	default:
		return false
	}
}

func classify(complaint string) hostabi.FailureClass {
	cause, ofModel := strings.CutPrefix(complaint, "Agent processing failed: ")
	switch {
	case strings.HasPrefix(complaint, "No providers configured"):
		return hostabi.FailAuth
	case !ofModel:
		return hostabi.FailFatal
	}
	for part := range strings.SplitSeq(cause, ": ") {
		status := statusByName[part]
		switch {
		case status == 429 && strings.Contains(cause, "exceeded your current quota"):
			return hostabi.FailQuota
		case status != 0:
			return endpoint.Classify(status, cause)
		case strings.HasPrefix(part, "dial tcp"):
			return hostabi.FailUnreachable
		}
	}
	return endpoint.Classify(0, cause)
}
