package kimi

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/acp"
)

func chunk(text string) acp.Message {
	const format = `{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":%q}}}`
	return acp.Message{Method: "session/update", Params: gjson.Parse(fmt.Sprintf(format, text))}
}

func refusal(status string) acp.Message {
	return acp.Message{Stderr: "[log_1a] post http://127.0.0.1:1/v1/chat/completions failed with status " + status + " in 3ms"}
}

func TestOnlyARateLimitFailsBeforeKimiRetries(t *testing.T) {
	w := &watch{}
	if fail := w.read(refusal("500")).Fail; fail != nil {
		t.Errorf("status 500 gives %+v", fail)
	}
	if fail := w.read(refusal("429")).Fail; fail == nil || fail.Class != hostabi.FailRateLimit {
		t.Errorf("status 429 gives %+v", fail)
	}
}

func TestAFailureIsFoundBehindANormalEnd(t *testing.T) {
	refused := refusal("401")
	for name, c := range map[string]struct {
		before []acp.Message
		silent bool
		want   hostabi.FailureClass
	}{
		"by silence":           {nil, true, hostabi.FailTransient},
		"after half a reply":   {[]acp.Message{chunk("I will"), refused}, false, hostabi.FailAuth},
		"after a notice":       {[]acp.Message{refused, chunk("Compaction cancelled.")}, true, hostabi.FailAuth},
		"not after a recovery": {[]acp.Message{refused, chunk("Done.")}, false, ""},
	} {
		w := &watch{arguments: arguments{}}
		for _, m := range c.before {
			w.read(m)
		}
		var got hostabi.FailureClass
		if fail := w.read(acp.Message{Result: gjson.Parse(`{"stopReason":"end_turn"}`), Silent: c.silent}).Fail; fail != nil {
			got = fail.Class
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestACallIsJudgedByTheArgumentsThatKimiWillUse(t *testing.T) {
	call := acp.ToolCall{ID: "c", Kind: "execute"}
	if tool := (arguments{"c": `{"command":"ls"`}).describe(call); !tool.Incomplete || tool.Operations != nil {
		t.Errorf("half-written arguments give %+v", tool)
	}
	got := arguments{"c": `{"command":"ls","comm\u0061nd":"rm a"}`}.describe(call).Operations
	if want := []hostabi.Operation{{Kind: hostabi.OpShell, Target: "rm a"}}; !slices.Equal(got, want) {
		t.Errorf("a repeated key gives %v, want %v", got, want)
	}
}

func TestALoginKeepsTheUsersFolder(t *testing.T) {
	p, err := profile(hostabi.Open{Model: "k", Body: []byte("Be brief.")})
	if err != nil || p.Spawn.Env["KIMI_CODE_HOME"] != "" || p.Config["model"] != "k" || string(p.Preface) != "Be brief." {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestSettingsThatCannotWorkAreRefused(t *testing.T) {
	for _, open := range []hostabi.Open{{HasKey: true}, {ContextWindow: 8000}} {
		if _, err := profile(open); err == nil {
			t.Errorf("%+v was accepted", open)
		}
	}
}
