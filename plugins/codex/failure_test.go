package codex

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func (p peer) fail(info, message string) hostabi.Fail {
	return sdktest.One[hostabi.Fail](p.t, p.notify("turn/completed",
		`{"turn":{"id":"N","status":"failed","error":{"message":"`+message+`","codexErrorInfo":`+info+`}}}`))
}

func TestFailuresAreClassifiedByStructure(t *testing.T) {
	for info, want := range map[string]hostabi.FailureClass{
		`"usageLimitExceeded"`:    hostabi.FailQuota,
		`"contextWindowExceeded"`: hostabi.FailOverflow,
		`"serverOverloaded"`:      hostabi.FailTransient,
		`"other"`:                 hostabi.FailFatal,
		`null`:                    hostabi.FailFatal,
		`{"httpConnectionFailed":{"httpStatusCode":402}}`:        hostabi.FailQuota,
		`{"httpConnectionFailed":{"httpStatusCode":404}}`:        hostabi.FailFatal,
		`{"httpConnectionFailed":{"httpStatusCode":529}}`:        hostabi.FailTransient,
		`{"responseStreamDisconnected":{"httpStatusCode":null}}`: hostabi.FailTransient,
	} {
		if got := working(t).fail(info, "401 and 429"); got.Class != want {
			t.Errorf("%s is %q, want %q", info, got.Class, want)
		}
	}
}

func TestAUsedUpAllowanceSaysWhenItReturns(t *testing.T) {
	p := working(t)
	p.notify("account/rateLimits/updated", `{"rateLimits":{"primary":{"usedPercent":100,"resetsAt":50},"secondary":{"usedPercent":40,"resetsAt":900}}}`)
	if fail := p.fail(`"usageLimitExceeded"`, "limit"); fail.RetryAtUnix != 50 {
		t.Errorf("got %+v", fail)
	}
}

func TestCodexRetriesOnlyAPassingFault(t *testing.T) {
	for _, c := range []struct{ status, details, want string }{
		{"401", "bad token", `fail …auth…bad token…codex login…`},
		{"429", "slow down", `fail …rate_limit…`},
		{"null", "Connection failed: error sending request", `fail …unreachable…`},
		{"502", "bad gateway", `log …trying again…`},
	} {
		sdktest.Expect(t, working(t).notify("error", `{"willRetry":true,"error":{"message":"Reconnecting... 1/5","additionalDetails":"`+
			c.details+`","codexErrorInfo":{"responseStreamDisconnected":{"httpStatusCode":`+c.status+`}}}}`), c.want)
	}
}
