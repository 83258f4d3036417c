package pi_test

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/pi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

const (
	loaded  = `{"type":"extension_ui_request","method":"setStatus","statusKey":"agentrt:loaded","statusText":"{}"}`
	state   = `{"type":"response","command":"get_state","success":true,"data":{"model":{"contextWindow":1000}}}`
	taken   = `{"type":"message_end","message":{"role":"user"}}`
	called  = `{"type":"message_start","message":{"role":"assistant"}}`
	settled = `{"type":"agent_settled"}`
)

func hear(s *sdktest.Session, lines ...string) []hostabi.Action {
	var events []hostabi.Event
	for _, line := range lines {
		events = append(events, hostabi.Line{Body: []byte(line)})
	}
	return s.Send(events...)
}

// working returns a session whose first model call is under way.
func working(t *testing.T) *sdktest.Session {
	t.Helper()
	s := sdktest.Open(t, pi.Runner, hostabi.Open{})
	hear(s, loaded, state)
	s.Send(hostabi.Prompt{ID: 1, Body: []byte("go")})
	sdktest.Expect(t, hear(s, taken, called), `
		resume_token …
		delivered …1…
		called`)
	return s
}

func dialog(title, tool, input string) string {
	return string(sdk.JSON(sdk.Object{
		"type": "extension_ui_request", "id": "d1", "method": "input", "title": title,
		"placeholder": sdk.JSON(sdk.Object{"name": tool, "input": sdk.Raw(input)}),
	}))
}

func failedCall(message string) string {
	return string(sdk.JSON(sdk.Object{
		"type": "message_end", "message": sdk.Object{"role": "assistant", "stopReason": "error", "errorMessage": message},
	}))
}

func TestWithoutAKeyPiKeepsItsOwnFolder(t *testing.T) {
	s := sdktest.Open(t, pi.Runner, hostabi.Open{Private: "/p", Resume: "c1"})
	sdktest.Expect(t, s.Actions, `
		write_file …agentrt.js…
		write_file …instructions.md…
		write_file …agentrt.json…{"tools":[]}
		spawn …"--session-id","c1"],"drop"…
		write_stdin …get_state…`)
}

func TestKeyGoesToTheModelsProviderAndNotToAStoredLogin(t *testing.T) {
	s := sdktest.Open(t, pi.Runner, hostabi.Open{Private: "/p", HasKey: true, Model: "openrouter/a/b"})
	sdktest.Expect(t, s.Actions[2:4], `
		write_file …"provider":{"id":"openrouter"}…
		spawn …"--agent-dir","/p/agent","--model","openrouter/a/b"]…"AGENTRT_API_KEY":"api_key"…`)
}

func TestSettingsThatDoNotFitStartNothing(t *testing.T) {
	for want, open := range map[string]hostabi.Open{
		"needs a model":      {BaseURL: "http://127.0.0.1:1"},
		"whose key":          {HasKey: true, Model: "sonnet"},
		"only with base_url": {MaxOutput: 10},
	} {
		sdktest.Expect(t, sdktest.Open(t, pi.Runner, open).Actions, "fail …fatal…"+want+"…")
	}
}

func TestPiWithoutTheExtensionGetsNoPrompt(t *testing.T) {
	sdktest.Expect(t, hear(sdktest.Open(t, pi.Runner, hostabi.Open{}), state), `fail …fatal…extension…`)
}

func TestUnknownModelIsNotRetried(t *testing.T) {
	exit := hostabi.Exit{Code: 1, Body: []byte(`Error: Model "x" not found.`)}
	sdktest.Expect(t, sdktest.Open(t, pi.Runner, hostabi.Open{}).Send(exit), `fail …fatal…not found…--list-models…`)
}

func TestSteerThatCrossesTheTurnsEndIsTakenBack(t *testing.T) {
	s := working(t)
	s.Send(hostabi.Steer{ID: 2, Body: []byte("late")})
	sdktest.Expect(t, hear(s, settled), ``)
	sdktest.Expect(t, s.Send(hostabi.Steer{ID: 3}), `dropped …3…`)
	sdktest.Expect(t, hear(s, `{"type":"response","command":"steer","success":true}`), `write_stdin …clear_queue…`)
	sdktest.Expect(t, hear(s, `{"type":"response","command":"clear_queue","id":"settled","success":true}`), `
		dropped …2…
		turn_ended`)
}

func TestInterruptWithdrawsAsksAndIsNoFailure(t *testing.T) {
	s := working(t)
	ask := sdktest.One[hostabi.AskPermission](t, hear(s, dialog("agentrt:permission", "bash", `{"command":"ls"}`)))
	sdktest.Expect(t, s.Send(hostabi.Interrupt{}, hostabi.Verdict{Ask: ask.ID, Allow: true}), `
		withdraw …
		write_stdin …clear_queue…
		write_stdin …abort…`)
	sdktest.Expect(t, hear(s, failedCall("aborted"), settled), `turn_ended …interrupted…`)
}

func TestInterruptThatOvertakesItsPromptIsRepeated(t *testing.T) {
	s := working(t)
	s.Send(hostabi.Interrupt{})
	sdktest.Expect(t, hear(s, `{"type":"agent_start"}`)[1:], `write_stdin …abort…`)
}

func TestEveryToolIsAskedAboutInThePolicysTerms(t *testing.T) {
	for tool, want := range map[string]string{
		"grep":       `[{"kind":"read","target":"/w/a"}]`,
		"edit":       `[{"kind":"read","target":"/w/a"},{"kind":"write","target":"/w/a"}]`,
		"powershell": `[{"kind":"other","target":"powershell …/w/a…"}]`,
	} {
		sdktest.Expect(t, hear(working(t), dialog("agentrt:permission", tool, `{"path":"/w/a"}`)), "ask_permission …"+want+"…")
	}
}

func TestPiNeverWaitsForADialogThatCannotBeAnswered(t *testing.T) {
	s := working(t)
	sdktest.Expect(t, hear(s, "noise", `{"type":"new"}`, dialog("Your name?", "", "{}")), `write_stdin …"cancelled":true,"id":"d1"…`)
	cut := `{"type":"extension_ui_request","id":"d2","method":"input","title":"agentrt:tool","placeholder":"{\"name\":\"org_`
	sdktest.Expect(t, s.Send(hostabi.Line{Cut: 9, Body: []byte(cut)}), `write_stdin …"id":"d2"…too long…`)
}

func TestFailuresAreClassed(t *testing.T) {
	for message, class := range map[string]hostabi.FailureClass{
		`429: {"code":"insufficient_quota"}`:                           hostabi.FailQuota,
		`You have hit your ChatGPT usage limit.`:                       hostabi.FailQuota,
		`529 {"type":"error","error":{"type":"overloaded_error"}}`:     hostabi.FailTransient,
		`400: {"message":"line 401 is wrong"}`:                         hostabi.FailFatal,
		`400: {"message":"too long","code":"context_length_exceeded"}`: hostabi.FailOverflow,
		`OAuth refresh failed for anthropic`:                           hostabi.FailAuth,
		``:                                                             hostabi.FailTransient,
	} {
		if fail := sdktest.One[hostabi.Fail](t, hear(working(t), failedCall(message), settled)); fail.Class != class {
			t.Errorf("%q is %s, want %s", message, fail.Class, class)
		}
	}
}

func TestRateLimitCarriesTheServersWait(t *testing.T) {
	sdktest.Expect(t, hear(working(t),
		`{"type":"extension_ui_request","method":"setStatus","statusKey":"agentrt:response","statusText":"{\"status\":429,\"retryAfter\":\"7\"}"}`,
		`{"type":"auto_retry_start","errorMessage":"Slow down"}`,
	), `fail …rate_limit…Slow down…7000…`)
}

func TestMissingLoginIsAnAuthFailure(t *testing.T) {
	sdktest.Expect(t, hear(working(t), `{"type":"response","command":"prompt","success":false,"error":"No API key found for x.\n\nUse /login"}`),
		`fail {"class":"auth","message":"pi: No API key found for x."}`)
}

func TestOverflowThatPiRecoversFromOnlyCostsItsSummary(t *testing.T) {
	sdktest.Expect(t, hear(working(t),
		failedCall(`400: {"code":"context_length_exceeded"}`),
		`{"type":"compaction_end","result":{"estimatedTokensAfter":70,"usage":{"input":900,"output":50,"cost":{"total":0.002}}}}`,
		`{"type":"message_end","message":{"role":"assistant","content":[{"type":"text","text":"Done."}],"stopReason":"stop"}}`,
		settled,
	), `
		called
		usage {"input":900,"output":50,"nano_usd":2000000,"priced":true}
		context_fill {"used":70,"size":1000}
		text …Done.…
		usage {"unknown":true}
		turn_ended`)
}
