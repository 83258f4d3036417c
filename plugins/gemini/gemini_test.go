package gemini_test

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/gemini"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func TestWithoutAKeyTheUsersOwnHomeIsUsed(t *testing.T) {
	spawn := sdktest.One[hostabi.Spawn](t, sdktest.Open(t, gemini.Runner, hostabi.Open{}).Actions)
	if len(spawn.Secrets) > 0 || spawn.Env["GEMINI_API_KEY"] != "" || spawn.Env["GEMINI_CLI_HOME"] != "" {
		t.Errorf("the sign-in is overridden: %+v", spawn)
	}
}

func TestAFullContextIsNoEndOfATurn(t *testing.T) {
	s := sdktest.Open(t, gemini.Runner, hostabi.Open{})
	line := func(text string) hostabi.Line { return hostabi.Line{Process: 1, Body: []byte(text)} }
	s.Send(line(`{"id":2,"result":{"protocolVersion":1}}`), line(`{"id":3,"result":{"sessionId":"s"}}`), hostabi.Prompt{ID: 1})
	sdktest.Expect(t, s.Send(line(`{"id":4,"result":{"stopReason":"max_tokens"}}`)), `fail {"class":"overflow"…`)
}
