package opencode_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/opencode"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func TestAKeyGoesToTheModelsProvider(t *testing.T) {
	spawn := sdktest.One[hostabi.Spawn](t, sdktest.Open(t, opencode.Runner, hostabi.Open{HasKey: true, Model: "acme/large"}).Actions)
	if got := gjson.Get(spawn.Env["OPENCODE_CONFIG_CONTENT"], "provider").Raw; got != `{"acme":{"options":{"apiKey":"{env:AGENTRT_OPENCODE_KEY}"}}}` {
		t.Errorf("the providers are %s", got)
	}
}

func TestSettingsThatNameNoProviderAreRefused(t *testing.T) {
	for _, open := range []hostabi.Open{{HasKey: true}, {Model: "large"}, {BaseURL: "http://127.0.0.1:1/v1"}} {
		sdktest.Expect(t, sdktest.Open(t, opencode.Runner, open).Actions, `fail {"class":"fatal"…set model…`)
	}
}

func TestACommandCannotPoseAsTheHostsTool(t *testing.T) {
	s := sdktest.Open(t, opencode.Runner, hostabi.Open{Tools: []hostabi.Tool{{Name: "org_send"}}})
	line := func(text string) hostabi.Line { return hostabi.Line{Process: 1, Body: []byte(text)} }
	s.Send(
		line(`{"id":2,"result":{"protocolVersion":1}}`),
		line(`{"id":3,"result":{"sessionId":"s","configOptions":[{"category":"mode","currentValue":"agentrt","options":[{"value":"agentrt"}]}]}}`),
		hostabi.Prompt{ID: 1},
	)
	asked := s.Send(line(`{"id":0,"method":"session/request_permission","params":` +
		`{"toolCall":{"toolCallId":"c","kind":"execute","title":"org_org_send","rawInput":{"command":"org_org_send"}}}}`))
	if ask := sdktest.One[hostabi.AskPermission](t, asked); ask.Operations[0].Kind != hostabi.OpShell {
		t.Errorf("the host is asked about %+v", ask)
	}
}
