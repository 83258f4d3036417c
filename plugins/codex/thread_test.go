package codex

import (
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func TestOnlyALoginUsesTheUsersHome(t *testing.T) {
	for _, c := range []struct {
		open      hostabi.Open
		home, url string
	}{
		{hostabi.Open{}, "", ""},
		{hostabi.Open{HasKey: true}, "/p/codex", vendorURL},
		{hostabi.Open{BaseURL: "http://127.0.0.1:1/v1"}, "/p/codex", "http://127.0.0.1:1/v1"},
	} {
		spawn := sdktest.One[hostabi.Spawn](t, surveyed(t, c.open, "").Actions)
		_, url, _ := strings.Cut(strings.Join(spawn.Args, " "), `base_url="`)
		url, _, _ = strings.Cut(url, `"`)
		if spawn.Env[homeVariable] != c.home || url != c.url || (len(spawn.Secrets) > 0) != c.open.HasKey {
			t.Errorf("%+v starts %+v", c.open, spawn)
		}
	}
}

func TestAFolderOnWindowsIsDistrustedByItsOwnSpelling(t *testing.T) {
	p := surveyed(t, hostabi.Open{OS: "windows"}, `{"name":{"type":"project","dotCodexFolder":"C:\\w\\.codex"}}`)
	if got := p.sent("thread/start").Get("params.config.projects").Raw; got != `{"C:\\w":{"trust_level":"untrusted"}}` {
		t.Errorf("projects = %s", got)
	}
}

func TestRulesThatCannotBeListedAreTakenToExist(t *testing.T) {
	for outcome, lends := range map[string]bool{
		`"error":{"message":"Permission denied (os error 13)"}`:        true,
		`"error":{"message":"No such file or directory (os error 2)"}`: false,
		`"result":{"entries":[{"fileName":"notes.txt"}]}`:              false,
	} {
		p := surveyed(t, hostabi.Open{}, `{"name":{"type":"user","file":"/h/config.toml"}}`)
		p.respond("fs/readDirectory", outcome)
		if params := p.sent("thread/start").Get("params"); strings.Contains(params.Raw, shellTool) != lends {
			t.Errorf("after %s the thread has %s", outcome, params.Raw)
		}
	}
}

func TestAThreadThatWouldNotAskIsRefused(t *testing.T) {
	p := surveyed(t, hostabi.Open{}, "")
	p.expect(p.respond("thread/start", `"result":`+strings.Replace(threadResult, "untrusted", "never", 1)), `fail …fatal…would not ask…`)
}

func TestChangedToolsLoseTheConversation(t *testing.T) {
	token := sdktest.One[hostabi.ResumeToken](t, working(t).Actions).Token
	p := surveyed(t, hostabi.Open{Resume: token, Tools: []hostabi.Tool{{Name: "org_send", Schema: []byte(`{}`)}}}, "")
	p.expect(p.respond("thread/resume", `"result":`+threadResult), `fail …conversation_lost…tools have changed…`)
}

func TestAConversationThatIsOpenElsewhereIsNotLost(t *testing.T) {
	p := surveyed(t, hostabi.Open{Resume: "T"}, "")
	p.expect(p.respond("thread/resume", `"error":{"message":"thread T already has an active writer"}`), `fail …transient…`)
}
