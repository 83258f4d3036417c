package acp_test

import (
	"errors"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
	"github.com/agentrt/agentrt/sdk/acp"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func TestSettingsThatCannotWorkStartNothing(t *testing.T) {
	runner := sdk.Runner{Open: acp.Open(func(hostabi.Open) (acp.Profile, error) { return acp.Profile{}, errors.New("set model") })}
	sdktest.Expect(t, sdktest.Open(t, runner, hostabi.Open{}).Actions, `fail {"class":"fatal","message":"set model"}`)
}

func TestAProgramThatLacksWhatIsNeededIsRefused(t *testing.T) {
	for result, want := range map[string]string{
		`{"protocolVersion":2}`: `fail {"class":"fatal"…version \"2\"…`,
		`{"protocolVersion":1}`: `fail {"class":"fatal"…no MCP server over HTTP…`,
		`{"protocolVersion":1,"agentCapabilities":{"mcpCapabilities":{"http":true}}}`: `fail {"class":"conversation_lost"…`,
	} {
		sdktest.Expect(t, launch(t, acp.Profile{}, "s").answer("initialize", result), want)
	}
}

func TestAMissingLoginIsNotALostConversation(t *testing.T) {
	p := launch(t, acp.Profile{}, "s")
	p.answer("initialize", capable)
	sdktest.Expect(t, p.respond("session/load", "error", `{"code":-32000,"message":"Authentication required"}`), `fail {"class":"auth"…`)
}

func TestHistoryThatOutlastsTheLoadIsNotReported(t *testing.T) {
	const unknown = `{"code":-32601,"message":"Method not found"}`
	p := launch(t, acp.Profile{Preface: []byte("Be brief.")}, "s")
	p.answer("initialize", capable)
	sdktest.Expect(t, p.say("old"), "")
	p.answer("session/load", "null")
	sdktest.Expect(t, p.say("still old"), "")
	sdktest.Expect(t, p.respond("_agentrt/ping", "error", unknown), `write_stdin …_agentrt/ping…`)
	sdktest.Expect(t, p.respond("_agentrt/ping", "error", unknown), "ready")
	sdktest.Expect(t, p.Send(hostabi.Prompt{ID: 1, Body: []byte("go")}), `
		turn_started
		write_stdin …"text":"go"…`)
}

func TestAModelIsChosenAsTheProgramAllows(t *testing.T) {
	const grouped = `"configOptions":[{"id":"m","category":"model","options":[{"group":"g","options":[{"value":"v/big","name":"big"}]}]}]`
	for _, c := range []struct{ model, offer, want string }{
		{"big", grouped, `write_stdin …"session/set_config_option","params":{"configId":"m","sessionId":"s","value":"v/big"}}`},
		{"bog", grouped, `fail {"class":"fatal","message":"the program has no model \"bog\"","hint":"it offers: v/big"}`},
		{"big", `"models":{}`, `write_stdin …"session/set_model","params":{"modelId":"big","sessionId":"s"}}`},
		{"big", `"modes":{}`, `fail {"class":"fatal"…does not let a client choose its model…`},
		{"", `"modes":{}`, "ready"},
	} {
		p := launch(t, acp.Profile{Config: map[string]string{"model": c.model}}, "")
		p.answer("initialize", capable)
		sdktest.Expect(t, p.answer("session/new", `{"sessionId":"s",`+c.offer+`}`), c.want)
	}
}

func TestALoadedHistoryCanBeRetoldToANewConversation(t *testing.T) {
	p := launch(t, acp.Profile{Preface: []byte("Be brief."), Retell: func(u gjson.Result) string { return u.Get("content.text").Str }}, "s")
	p.answer("initialize", capable)
	p.say("Be brief.\n\nearlier")
	p.answer("session/load", "null")
	p.answer("_agentrt/ping", "null")
	sdktest.Expect(t, p.answer("session/new", `{"sessionId":"next"}`), "ready")
	sdktest.Expect(t, p.Send(hostabi.Prompt{ID: 1, Body: []byte("go")}), `
		turn_started
		write_stdin …"text":"Be brief.\n\nYour conversation so far…:\n\nearlier\n\n…go"…"sessionId":"next"…`)
	sdktest.Expect(t, p.answer("session/prompt", endTurn), `
		resume_token {"token":"next"}
		delivered …
		turn_ended`)
}
