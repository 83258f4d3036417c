package claude_test

import (
	"fmt"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

const givesUp = "write_stdin …\"interrupt\"…\nset_timer …"

func retry(attempt int, status, kind string) string {
	return fmt.Sprintf(`{"type":"system","subtype":"api_retry","attempt":%d,"retry_delay_ms":900,"error_status":%s,"error":%q}`, attempt, status, kind)
}

func (c cli) fails(kind string, status int, reason, text string) hostabi.Fail {
	c.t.Helper()
	return sdktest.One[hostabi.Fail](c.t, c.prints(
		fmt.Sprintf(`{"type":"assistant","message":{"model":"<synthetic>"},"error":%q}`, kind),
		fmt.Sprintf(`{"type":"result","subtype":"success","is_error":true,"api_error_status":%d,"terminal_reason":%q,"result":%q}`, status, reason, text)))
}

func TestAFailedResultIsClassifiedByItsStructure(t *testing.T) {
	for _, test := range []struct {
		kind         string
		status       int
		reason, text string
		want         hostabi.FailureClass
	}{
		{"authentication_failed", 0, "api_error", "Not logged in", hostabi.FailAuth},
		{"billing_error", 400, "api_error", "Credit balance is too low", hostabi.FailQuota},
		{"unknown", 402, "api_error", "Billing problem", hostabi.FailQuota},
		{"unknown", 400, "api_error", "You have reached your specified API usage limits.", hostabi.FailQuota},
		{"rate_limit", 429, "api_error", "Slow down", hostabi.FailRateLimit},
		{"invalid_request", 400, "prompt_too_long", "Prompt is too long", hostabi.FailOverflow},
		{"server_error", 529, "api_error", "Overloaded; request 401", hostabi.FailTransient},
		{"model_not_found", 404, "api_error", "No such model", hostabi.FailFatal},
		{"unknown", 400, "api_error", "Bad request", hostabi.FailFatal},
		{"", 0, "model_error", "TypeError", hostabi.FailCrash},
	} {
		got := working(t, hostabi.Open{}).fails(test.kind, test.status, test.reason, test.text)
		if got.Class != test.want || got.Message != "Claude Code: "+test.text {
			t.Errorf("%v: got %+v", test, got)
		}
	}
}

func TestASpentSubscriptionPausesUntilItsReset(t *testing.T) {
	for info, want := range map[string]hostabi.Fail{
		`"status":"rejected"`:                       {Class: hostabi.FailQuota, RetryAtUnix: 1798200000},
		`"status":"rejected","isUsingOverage":true`: {Class: hostabi.FailRateLimit},
		`"status":"allowed_warning"`:                {Class: hostabi.FailRateLimit},
	} {
		c := working(t, hostabi.Open{})
		c.expect(``, `{"type":"rate_limit_event","rate_limit_info":{"resetsAt":1798200000,`+info+`}}`)
		if got := c.fails("rate_limit", 429, "api_error", "Limit"); got.Class != want.Class || got.RetryAtUnix != want.RetryAtUnix {
			t.Errorf("after %s: got %+v, want %+v", info, got, want)
		}
	}
}

func TestALoginGetsOneChanceToRefreshAndAKeyNone(t *testing.T) {
	working(t, hostabi.Open{HasKey: true}).expect(givesUp, retry(1, "401", "authentication_failed"))

	c := working(t, hostabi.Open{})
	c.expect(``, retry(1, "401", "authentication_failed"))
	c.expect(givesUp, retry(2, "401", "authentication_failed"))
	c.expect(`fail {"class":"auth",…"hint":"sign in with: claude auth login"}`, aborted)
}

func TestAFailingServerIsRetriedOnlyBriefly(t *testing.T) {
	for status, class := range map[string]string{"500": "transient", "null": "unreachable"} {
		c := working(t, hostabi.Open{})
		c.expect(``, retry(1, status, "unknown"), retry(2, status, "unknown"))
		c.expect(givesUp, retry(3, status, "unknown"), retry(4, status, "unknown"))
		c.expect(`fail {"class":"`+class+`"…`, aborted)
	}
}

func TestGivingUpReportsWhatTheTurnCost(t *testing.T) {
	c := working(t, hostabi.Open{})
	c.expect(givesUp, retry(1, "429", "rate_limit"))
	c.expect(`
		usage {"nano_usd":2000000000,"priced":true}
		fail {"class":"rate_limit",…"retry_after_ms":900}`, result(`{"m":{"costUSD":2}}`))
}

func TestTheCauseSurvivesAProgramThatHangsOrDiesWhileGivingUp(t *testing.T) {
	for _, end := range []hostabi.Event{hostabi.Timer{}, hostabi.Exit{Code: 1}} {
		c := working(t, hostabi.Open{})
		c.prints(retry(1, "429", "rate_limit"))
		sdktest.Expect(t, c.Send(end), `fail {"class":"rate_limit"…`)
	}
}

func TestAnUnexpectedExitShowsItsStatusAndStderr(t *testing.T) {
	sdktest.Expect(t, working(t, hostabi.Open{}).Send(hostabi.Exit{Code: -1, Status: "signal: killed", Body: []byte("out of memory")}),
		`fail {"class":"crash","message":"Claude Code ended unexpectedly (signal: killed): out of memory"}`)
}

func TestAProgramTooOldForItsFlagsIsNotRestarted(t *testing.T) {
	sdktest.Expect(t, start(t, hostabi.Open{}).Send(hostabi.Exit{Code: 1, Body: []byte("error: unknown option '--tools'")}),
		`fail {"class":"fatal",…npm install -g…`)
}

func TestARefusedHandshakeOrActionIsFatal(t *testing.T) {
	c := start(t, hostabi.Open{})
	c.expect(`fail {"class":"fatal","message":"…: no"…`,
		`{"type":"control_response","response":{"subtype":"error","error":"no","request_id":`+written(t, c.Actions).Get("request_id").Raw+`}}`)
	sdktest.Expect(t, start(t, hostabi.Open{}).Send(hostabi.Refused{Action: "spawn", Reason: "no"}), `fail {"class":"fatal"…`)
}
