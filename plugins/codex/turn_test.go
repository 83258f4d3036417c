package codex

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

var steer = hostabi.Steer{ID: 2, Body: []byte("stop")}

func TestAnInterruptDropsSteersAndStopsCommands(t *testing.T) {
	p := working(t)
	p.Send(steer)
	p.respond("turn/steer", `"result":{}`)
	p.request("item/tool/call", `{"namespace":"org","tool":"org_send","arguments":{}}`)
	p.Send(hostabi.Interrupt{})
	p.expect(p.complete("interrupted"), `write_stdin …thread/backgroundTerminals/clean…`)
	p.expect(p.respond("thread/backgroundTerminals/clean", `"result":{}`),
		`withdraw …`, `write_stdin …the turn is over…`, `dropped …2…`, `turn_ended …interrupted…`)
}

func TestSteersAndInterruptsWaitForTheTurnToStart(t *testing.T) {
	for method, event := range map[string]hostabi.Event{"turn/steer": steer, "turn/interrupt": hostabi.Interrupt{}} {
		p := working(t)
		p.complete("completed")
		p.Send(hostabi.Prompt{ID: 3})
		p.expect(p.Send(event))
		p.expect(p.notify("turn/started", `{"turn":{"id":"next"}}`), `write_stdin …`+method+`…next…`)
	}
}

func TestASteerThatMissesItsTurnIsDroppedOnce(t *testing.T) {
	p := working(t)
	p.Send(steer)
	p.expect(p.complete("completed"), `dropped …2…`, `turn_ended…`)
	p.expect(p.respond("turn/steer", `"error":{"message":"no active turn"}`))
	p.expect(p.Send(hostabi.Steer{ID: 3}), `dropped …3…`)
}

func TestASteerThatTheModelHasNotReadProlongsTheTurn(t *testing.T) {
	p := working(t)
	p.Send(steer)
	p.expect(p.notify("item/completed", `{"item":{"type":"userMessage","clientId":"2"}}`), `delivered …2…`)
	p.expect(p.complete("completed"), `write_stdin …turn/start…`)
	p.notify("turn/started", `{"turn":{"id":"N"}}`)
	p.expect(p.complete("completed"), `turn_ended…`)
}

func TestACommandInAnotherFolderIsJudgedThere(t *testing.T) {
	for folder, want := range map[string]string{"/w": "ls", "/w/it's": `cd '/w/it'\''s' && ls`} {
		actions := working(t).request("item/commandExecution/requestApproval", `{"command":"ls","cwd":"`+folder+`"}`)
		if got := sdktest.One[hostabi.AskPermission](t, actions).Operations[0].Target; got != want {
			t.Errorf("in %s the policy judges %s, want %s", folder, got, want)
		}
	}
}

func TestAPatchAsksForEveryPathAndBothEndsOfAMove(t *testing.T) {
	p := working(t)
	p.notify("item/started", `{"item":{"type":"fileChange","id":"c","changes":[`+
		`{"path":"/w/a","kind":{"type":"update","move_path":"/w/b"}},{"path":"/w/c","kind":{"type":"delete"}}]}}`)
	p.expect(p.request("item/fileChange/requestApproval", `{"itemId":"c"}`), `ask_permission …/w/a…/w/b…/w/c…`)
	p.expect(p.notify("serverRequest/resolved", `{"requestId":0}`), `withdraw …`)
}

func TestAPatchThatWasCutIsDeclined(t *testing.T) {
	p := working(t)
	p.Send(hostabi.Line{Process: 1, Cut: 9, Body: []byte(
		`{"method":"item/started","params":{"item":{"type":"fileChange","id":"c","changes":[{"path":"/w/a","diff":"`)})
	p.expect(p.request("item/fileChange/requestApproval", `{"itemId":"c"}`), `write_stdin …do it in parts…`)
	p.expect(p.respond("thread/inject_items", `"result":{}`), `write_stdin …decline…`)
}

func TestNoRequestIsLeftWaiting(t *testing.T) {
	p := working(t)
	p.expect(p.request("item/tool/requestUserInput", `{}`), `write_stdin …does not serve…`)
	p.expect(p.request("item/tool/call", `{"tool":"org_send","arguments":{}}`), `write_stdin …There is no tool org_send…`)
	p.complete("completed")
	p.expect(p.request("item/commandExecution/requestApproval", `{"command":"ls"}`), `write_stdin …the turn is over…`)
}

func TestNoiseIsIgnored(t *testing.T) {
	p := working(t)
	for _, line := range []string{"", "not JSON", `[1]`, `{"id":99,"result":{}}`, `{"method":"new/thing"}`, `{"method":"item/started"}`} {
		p.expect(p.write(line))
	}
}

func TestOnlyAnExitThatWasNotAskedForIsACrash(t *testing.T) {
	exit := hostabi.Exit{Process: 1, Code: 1, Status: "exit status 1", Body: []byte("panicked")}
	sdktest.Expect(t, working(t).Send(exit), `fail …crash…exit status 1…panicked…`)
	sdktest.Expect(t, working(t).Send(hostabi.Close{}, exit), `close_stdin …`)
}
