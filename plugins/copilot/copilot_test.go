package copilot

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/acp"
)

func event(kind, data string) acp.Message {
	return acp.Message{Method: "github.com/copilot/sessionEvent", Params: gjson.Parse(fmt.Sprintf(`{"type":%q,"data":%s}`, kind, data))}
}

func chunk(text string) acp.Message {
	const format = `{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":%q}}}`
	return acp.Message{Method: "session/update", Params: gjson.Parse(fmt.Sprintf(format, text))}
}

func result(usage string) acp.Message {
	return acp.Message{Result: gjson.Parse(`{"stopReason":"end_turn","usage":` + usage + `}`)}
}

// last returns the reading of the last message.
func last(messages ...acp.Message) (reading acp.Reading) {
	f := &feed{tools: toolNames{}}
	for _, m := range messages {
		reading = f.read(m)
	}
	return reading
}

var call = event("assistant.usage", `{"inputTokens":100,"cacheReadTokens":20,"outputTokens":10}`)

func TestOnlyAnAnnouncedNoticeIsKeptFromTheText(t *testing.T) {
	info := event("session.info", `{"message":"a.txt"}`)
	if got := last(info, chunk("Info: a.txt")); got.Notice != "Info: a.txt" {
		t.Errorf("Copilot's notice reads as %+v", got)
	}
	if got := last(info, chunk("Info: a.txt"), chunk("Info: a.txt")); got.Notice != "" {
		t.Errorf("the model's words read as %+v", got)
	}
}

func TestAFailureIsFoundBehindANormalEnd(t *testing.T) {
	quota := event("session.error", `{"errorType":"quota","message":"No credits left."}`)
	for name, c := range map[string]struct {
		before []acp.Message
		want   hostabi.FailureClass
	}{
		"by its event":                   {[]acp.Message{quota, chunk("Error: No credits left.")}, hostabi.FailQuota},
		"by its text, if that is lost":   {[]acp.Message{chunk("Error: Authentication failed (HTTP 401).")}, hostabi.FailAuth},
		"not after a recovery":           {[]acp.Message{quota, call}, ""},
		"not in the model's own message": {[]acp.Message{chunk("Error: the test fails"), call}, ""},
	} {
		var got hostabi.FailureClass
		if fail := last(append(c.before, result("{}"))...).Fail; fail != nil {
			got = fail.Class
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheRunningTotalMakesUpForLostEvents(t *testing.T) {
	total := result(`{"inputTokens":300,"cachedReadTokens":60,"outputTokens":30}`)
	if got := last(call, total).Usage; got == nil || *got != (hostabi.Usage{Input: 160, CacheRead: 40, Output: 20}) {
		t.Errorf("two lost calls are charged as %+v", got)
	}
	if got := last(call, total, total).Usage; got != nil {
		t.Errorf("they are charged again: %+v", got)
	}
}

func TestAMoveIsAWriteOfBothEnds(t *testing.T) {
	first := gjson.Parse(`{"kind":"edit","rawInput":"*** Begin Patch\n*** Update File: from\n*** Move to: to\n+*** Add File: text\n"}`)
	got := toolNames{}.describe(acp.ToolCall{First: first, Kind: "read", Paths: []string{"to"}}).Operations
	if want := []hostabi.Operation{{Kind: hostabi.OpWrite, Target: "to"}, {Kind: hostabi.OpWrite, Target: "from"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATitleDoesNotNameATool(t *testing.T) {
	first := gjson.Parse(`{"kind":"other","title":"org/org_send"}`)
	if got := (toolNames{}).describe(acp.ToolCall{First: first}).Name; got != "other" {
		t.Errorf("the tool is named %q", got)
	}
}

func TestTheKeyGoesToGitHubOnlyWithoutABaseURL(t *testing.T) {
	if s := spawn(hostabi.Open{HasKey: true}); s.Secrets[tokenVariable] == "" || s.Env["COPILOT_OFFLINE"] != "" {
		t.Errorf("with a token: %+v", s)
	}
	if s := spawn(hostabi.Open{HasKey: true, BaseURL: "http://127.0.0.1:1"}); s.Secrets[tokenVariable] != "" {
		t.Errorf("with a server's key: %+v", s)
	}
	if s := spawn(hostabi.Open{}); s.Secrets != nil || s.Env["COPILOT_HOME"] != "" {
		t.Errorf("with a login: %+v", s)
	}
}
