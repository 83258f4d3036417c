package antigravity_test

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/antigravity"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

// The lines in this file follow published accounts of agy. None is a recording.
const success = `{"event":"result","result":{"status":"SUCCESS","response":"Done.","usage":{"input_tokens":9999}}}`

func hear(s *sdktest.Session, lines ...string) []hostabi.Action {
	var events []hostabi.Event
	for _, line := range lines {
		events = append(events, hostabi.Line{Body: []byte(line)})
	}
	return s.Send(events...)
}

func step(fields string) string { return `{"event":"step_update","step_update":{` + fields + `}}` }

func working(t *testing.T) *sdktest.Session {
	t.Helper()
	s := sdktest.Open(t, antigravity.Runner, hostabi.Open{Body: []byte("Be brief.")})
	sent := sdktest.One[hostabi.WriteStdin](t, s.Send(hostabi.Prompt{ID: 1, Body: []byte("go")}))
	sdktest.Expect(t, []hostabi.Action{sent}, `write_stdin …{"event":"user","message":{"content":"Be brief.\n\ngo"}}…`)
	sdktest.Expect(t, hear(s, `{"event":"init","conversation_id":"c1"}`, "noise", step(`"step_type":"user_input","state":"DONE"`)), `
		resume_token …c1…
		delivered …1…`)
	return s
}

func TestLaterTurnResumesWithoutRepeatingTheInstructions(t *testing.T) {
	s := working(t)
	hear(s, success)
	sdktest.Expect(t, s.Send(hostabi.Exit{}, hostabi.Prompt{ID: 2, Body: []byte("more")}), `
		turn_ended …Done.…
		turn_started
		spawn …"--conversation","c1"]…
		write_stdin …{"content":"more"}…
		close_stdin …`)
}

func TestReplyIsReportedOnceWhetherItsEndRepeatsItOrNot(t *testing.T) {
	const reply = `"step_index":1,"step_type":"agent_response",`
	for _, last := range []string{" there", "Hello there"} {
		done := step(reply + `"state":"DONE","text_delta":"` + last + `","usage":{"input_tokens":100,"cache_read_tokens":30,"output_tokens":5}`)
		sdktest.Expect(t, hear(working(t), step(reply+`"state":"ACTIVE","text_delta":"Hello"`), done, done, success), `
			called
			text {"delta":true} Hello
			text Hello there
			usage {"input":70,"cache_read":30,"output":5,"estimated":true}`)
	}
}

func TestCallWithoutFiguresIsStillCharged(t *testing.T) {
	s := working(t)
	hear(s, step(`"step_index":1,"step_type":"agent_response","state":"ACTIVE"`))
	sdktest.Expect(t, s.Send(hostabi.Exit{Code: -1, Status: "signal: killed"}), `
		usage {"unknown":true}
		fail …crash…signal: killed…`)
}

func TestToolsAreReportedOnce(t *testing.T) {
	const tool = `"step_index":4,"step_type":"tool","tool_name":"run_command",`
	active := step(tool + `"state":"ACTIVE","tool_info":{"parameters":{"CommandLine":"ls"}}`)
	sdktest.Expect(t, hear(working(t), active, active, step(tool+`"state":"ERROR","tool_info":{"error":"no"}`)), `
		tool_started {"tool_call":"4","name":"run_command"} {"CommandLine":"ls"}
		tool_ended {"tool_call":"4","is_error":true} no`)
}

func TestFailuresAreClassed(t *testing.T) {
	const exhausted = `AGY_ERROR: {"status":"RESOURCE_EXHAUSTED","error_code":429}`
	for _, c := range []struct{ result, stderr, want string }{
		{`"status":"ERROR","error":"Quota reached. Resets in 2h0m1s."`, exhausted, `"quota"…"retry_after_ms":7201000`},
		{`"status":"ERROR","error":"Slow down. Resets in 3s."`, exhausted, `"rate_limit"…"retry_after_ms":3000`},
		{`"status":"ERROR","error":"Later."`, `AGY_ERROR: {"status":"UNAVAILABLE","error_code":503}`, `"transient"`},
		{`"status":"CANCELED"`, "", `"crash"…CANCELED`},
		{``, "Error: authentication required", `"auth"`},
		{``, "", `"crash"…no result`},
	} {
		s := working(t)
		hear(s, `{"event":"result","result":{`+c.result+`}}`)
		sdktest.Expect(t, s.Send(hostabi.Exit{Body: []byte(c.stderr)}), "fail …"+c.want+"…")
	}
}
