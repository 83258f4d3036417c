package claude_test

import (
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func TestALateSteerKeepsTheTurnOpen(t *testing.T) {
	c := working(t, hostabi.Open{})
	steer := c.send(hostabi.Steer{ID: 2})
	c.expect(``, lifecycle(steer, "queued"), done)
	c.expect(``, lifecycle(steer, "started"), began, echo(steer))
	c.expect("delivered {\"prompt\":2}\nturn_ended", done, lifecycle(steer, "completed"))
}

func TestASteerIsDroppedWhenNoTurnWillTakeIt(t *testing.T) {
	c := working(t, hostabi.Open{})
	steer := c.send(hostabi.Steer{ID: 2})
	sdktest.Expect(t, c.Send(hostabi.Interrupt{}, hostabi.Steer{ID: 3}), `
		write_stdin …{"cancel_queued":true,"subtype":"interrupt"}…
		dropped {"prompt":3}`)
	c.expect(``, aborted)
	c.expect(`
		dropped {"prompt":2}
		turn_ended {"reason":"interrupted"}`, lifecycle(steer, "cancelled"))
	sdktest.Expect(t, c.Send(hostabi.Steer{ID: 4}, hostabi.Interrupt{}), `dropped {"prompt":4}`)
}

func TestAPromptCancelledInTheQueueEndsItsTurnWithoutAResult(t *testing.T) {
	c := ready(t, hostabi.Open{})
	prompt := c.send(hostabi.Prompt{ID: 1})
	c.Send(hostabi.Interrupt{})
	c.expect(`turn_ended {"reason":"interrupted"}`, lifecycle(prompt, "cancelled"))
}

func TestAMessageThatSlipsPastAnInterruptIsInterruptedAgain(t *testing.T) {
	c := ready(t, hostabi.Open{})
	prompt := c.send(hostabi.Prompt{ID: 1})
	c.Send(hostabi.Interrupt{})
	c.expect(`write_stdin …"interrupt"…`, lifecycle(prompt, "started"))
}

func TestATurnOfTheProgramsOwnIsReported(t *testing.T) {
	ready(t, hostabi.Open{}).expect("turn_started\nturn_ended", began, done)
}

func TestAPromptWhoseEchoWasCutIsDeliveredByItsResult(t *testing.T) {
	c := ready(t, hostabi.Open{Resume: "S"})
	prompt := c.send(hostabi.Prompt{ID: 1})
	sdktest.Expect(t, c.Send(hostabi.Line{Cut: 9, Body: []byte(`{"type":"user","message":{"content":"Go`)}), ``)
	c.expect("delivered {\"prompt\":1}\nturn_ended", `{"type":"result","session_id":"S","user_message_uuids":["`+prompt+`"]}`)
}

func TestAMessageThatOverflowsTheContextIsNotDelivered(t *testing.T) {
	c := ready(t, hostabi.Open{Resume: "S"})
	prompt := c.send(hostabi.Prompt{ID: 1})
	c.expect(`fail {"class":"overflow"…`, began, echo(prompt), `{"type":"result","is_error":true,"terminal_reason":"prompt_too_long"}`)
}

func TestALongMessageGoesAsAFileThatTheAgentMayRead(t *testing.T) {
	c := ready(t, hostabi.Open{Private: "/p"})
	text := "[task t1] " + strings.Repeat("é", 1<<20)
	actions := c.Send(hostabi.Prompt{ID: 1, Body: []byte(text)})
	file, sent := sdktest.One[hostabi.WriteFile](t, actions), written(t, actions).Get("message.content").Str
	path := "/p/" + file.Path
	if string(file.Body) != text || !strings.Contains(sent, path) || !strings.Contains(sent, "\n[task t1] é") {
		t.Fatalf("wrote %d bytes to %s, and sent %.300q", len(file.Body), path, sent)
	}
	c.expect(`write_stdin …"behavior":"allow"…`, canUse("Read", `{"file_path":"`+path+`"}`))
	c.expect("ask_permission …\nask_permission …",
		canUse("Write", `{"file_path":"`+path+`"}`), canUse("Grep", `{"path":"`+path+`/../../a"}`))
}

func TestUnknownLinesAreIgnored(t *testing.T) {
	working(t, hostabi.Open{}).expect(``,
		``, `Warning: something`, `[1]`, `{"type":"novel"}`, `{"type":"system","subtype":"novel"}`, stream(`{"type":"novel"}`))
}

func TestClosingEndsTheTurnAndStillHearsItsCost(t *testing.T) {
	c := working(t, hostabi.Open{})
	sdktest.Expect(t, c.Send(hostabi.Close{}), "write_stdin …\"interrupt\"…\nclose_stdin {\"process\":1}")
	c.expect(`
		usage {"nano_usd":500000000,"priced":true}
		turn_ended {"reason":"interrupted"}`,
		`{"type":"result","is_error":true,"terminal_reason":"aborted_tools","model_usage_since_last_result":{"m":{"costUSD":0.5}}}`)
	sdktest.Expect(t, c.Send(hostabi.Exit{Process: 1, Code: 1}), ``)
}
