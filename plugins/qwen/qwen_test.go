package qwen_test

import (
	"slices"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/qwen"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func TestWithoutAKeyTheUsersOwnSignInIsLeftToWork(t *testing.T) {
	spawn := sdktest.One[hostabi.Spawn](t, sdktest.Open(t, qwen.Runner, hostabi.Open{}).Actions)
	if len(spawn.Secrets) > 0 || spawn.Env["OPENAI_API_KEY"] != "" || slices.Contains(spawn.Args, "--auth-type") {
		t.Errorf("the sign-in is overridden: %+v", spawn)
	}
}

func TestAServerNeedsAModel(t *testing.T) {
	sdktest.Expect(t, sdktest.Open(t, qwen.Runner, hostabi.Open{BaseURL: "http://127.0.0.1:1/v1"}).Actions, `fail {"class":"fatal"…set model…`)
}
