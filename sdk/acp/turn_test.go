package acp_test

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/acp"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func TestAPromptIsDeliveredOnceTheModelReplies(t *testing.T) {
	p := working(t, acp.Profile{})
	sdktest.Expect(t, p.say("Hel"), `
		resume_token {"token":"s"}
		delivered {"prompt":1}
		called
		text {"delta":true} Hel`)
	p.say("lo")
	sdktest.Expect(t, p.answer("session/prompt", endTurn), `
		text Hello
		usage {"input":15000,"unknown":true}
		turn_ended`)
}

func TestWhatMakesNoSenseDoesNoHarm(t *testing.T) {
	p := speaking(t, acp.Profile{})
	sdktest.Expect(t, p.write("Loaded cached credentials."), "log Loaded cached credentials.")
	sdktest.Expect(t, p.write(`{"method":"session/update","par`), "log …")
	sdktest.Expect(t, p.write(`{"method":"_vendor/news"}`), "")
	sdktest.Expect(t, p.write(`{"id":99,"result":{}}`), "")
	sdktest.Expect(t, p.update(`{"sessionUpdate":"weather"}`), "")
	// It has the id of the open prompt.
	sdktest.Expect(t, p.write(`{"id":4,"method":"fs/read_text_file"}`), `write_stdin …{"error":{"code":-32601…"id":4…`)
	sdktest.One[hostabi.TurnEnded](t, p.answer("session/prompt", endTurn))
}

func TestAnExitKeepsWhatWasSaidAndUsed(t *testing.T) {
	p := working(t, acp.Profile{})
	p.say("Half")
	sdktest.Expect(t, p.Send(hostabi.Exit{Process: 1, Code: 3, Status: "exit status 3", Body: []byte("boom")}), `
		text Half
		usage {"input":15000,"unknown":true}
		fail {"class":"crash"…exit status 3…boom"}`)
}

func TestAnErrorThatFollowsAnInterruptIsNoFailure(t *testing.T) {
	p := working(t, acp.Profile{})
	p.Send(hostabi.Interrupt{})
	sdktest.Expect(t, p.respond("session/prompt", "error", `{"code":-32603,"message":"aborted"}`), `turn_ended {"reason":"interrupted"}`)
}

func TestErrorsAreClassedByTheirStatus(t *testing.T) {
	for err, want := range map[string]hostabi.FailureClass{
		`{"code":429,"message":"Slow down"}`:                                       hostabi.FailRateLimit,
		`{"code":-32603,"message":"Internal error","data":{"details":"401 No"}}`:   hostabi.FailAuth,
		`{"code":-32603,"message":"Internal error","data":"Unauthorized (401)"}`:   hostabi.FailAuth,
		`{"code":-32603,"message":"Failed (HTTP 402)."}`:                           hostabi.FailQuota,
		`{"code":-32603,"message":"400 This model's maximum context length is 8"}`: hostabi.FailOverflow,
		`{"code":-32603,"message":"404 No such model"}`:                            hostabi.FailFatal,
		`{"code":-32603,"message":"connect ECONNREFUSED 127.0.0.1:429"}`:           hostabi.FailUnreachable,
		`{"code":-32603,"message":"Broke at line 401"}`:                            hostabi.FailTransient,
	} {
		fail := sdktest.One[hostabi.Fail](t, working(t, acp.Profile{}).respond("session/prompt", "error", err))
		if fail.Class != want {
			t.Errorf("%s is %q, want %q", err, fail.Class, want)
		}
	}
}

func TestAProfileCanFailATurnThatLooksFine(t *testing.T) {
	p := working(t, acp.Profile{Read: func(m acp.Message) acp.Reading {
		if m.Result.Exists() && m.Silent {
			return acp.Reading{Fail: acp.Failure(429, "no reply")}
		}
		return acp.Reading{}
	}})
	sdktest.Expect(t, p.answer("session/prompt", endTurn), `fail {"class":"rate_limit","message":"no reply"}`)
}

func TestATurnLastsUntilItsSteerIsAnswered(t *testing.T) {
	p := speaking(t, acp.Profile{Steer: "session/prompt"})
	p.Send(hostabi.Steer{ID: 2, Body: []byte("also")})
	sdktest.Expect(t, p.answer("session/prompt", endTurn), "")
	sdktest.Expect(t, p.answer("session/prompt", endTurn), `
		delivered {"prompt":2}
		usage …
		turn_ended`)
	sdktest.Expect(t, p.Send(hostabi.Steer{ID: 3}), `dropped {"prompt":3}`)
}

func TestAQueuedSteerIsDeliveredOnlyWithAModelCall(t *testing.T) {
	p := speaking(t, acp.Profile{Steer: "_vendor/interject"})
	p.Send(hostabi.Steer{ID: 2, Body: []byte("in time")})
	sdktest.Expect(t, p.answer("_vendor/interject", "{}"), "")
	p.update(`{"sessionUpdate":"tool_call","toolCallId":"c","status":"completed"}`)
	sdktest.Expect(t, p.say("ok"), `
		delivered {"prompt":2}
		called
		text …`)

	p.Send(hostabi.Steer{ID: 3, Body: []byte("too late")})
	p.answer("_vendor/interject", "{}")
	sdktest.Expect(t, p.answer("session/prompt", endTurn), `
		text ok
		usage …
		dropped {"prompt":3}
		turn_ended`)
}

func TestAMentionTravelsInAnAttachment(t *testing.T) {
	p := working(t, acp.Profile{Mentions: true})
	p.answer("session/prompt", endTurn)
	sdktest.Expect(t, p.Send(hostabi.Prompt{ID: 2, Body: []byte("see @a.txt")}), `
		turn_started
		write_stdin …is attached…{"resource":{"text":"see @a.txt","uri":"message"},"type":"resource"}…`)
}
