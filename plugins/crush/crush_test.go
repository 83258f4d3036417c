package crush_test

import (
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/crush"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func prompted(t *testing.T, open hostabi.Open) *sdktest.Session {
	t.Helper()
	open.Private = "/p"
	s := sdktest.Open(t, crush.Runner, open)
	s.Send(hostabi.Prompt{ID: 1, Body: []byte("go")})
	return s
}

func stderr(text string) (events []hostabi.Event) {
	for line := range strings.SplitSeq(text, "\n") {
		events = append(events, hostabi.Line{Stderr: true, Body: []byte(line)})
	}
	return events
}

func TestWithoutAKeyCrushKeepsItsLoginsAndCatalogue(t *testing.T) {
	s := prompted(t, hostabi.Open{})
	sdktest.Expect(t, []hostabi.Action{s.Actions[1], sdktest.One[hostabi.Spawn](t, s.Actions)}, `
		write_file …"disable_provider_auto_update":false…"progress":false}}
		spawn …"/p/sessions"],"env":{"CRUSH_GLOBAL_CONFIG":"/p/config"},"stderr":true}`)
}

func TestKeyGoesToTheModelsProviderAndNotToAStoredLogin(t *testing.T) {
	s := prompted(t, hostabi.Open{HasKey: true, Model: "openrouter/a/b"})
	sdktest.Expect(t, []hostabi.Action{s.Actions[1], sdktest.One[hostabi.Spawn](t, s.Actions)}, `
		write_file …"providers":{"openrouter":{"api_key":"$AGENTRT_API_KEY"}}…
		spawn …"--model","openrouter/a/b"]…"CRUSH_GLOBAL_DATA":"/p/data"…"AGENTRT_API_KEY":"api_key"…`)
}

func TestSettingsThatDoNotFitStartNothing(t *testing.T) {
	for want, open := range map[string]hostabi.Open{
		"needs a model":      {BaseURL: "http://127.0.0.1:1"},
		"whose key":          {HasKey: true, Model: "sonnet"},
		"only with base_url": {ContextWindow: 10},
	} {
		sdktest.Expect(t, prompted(t, open).Actions, "fail …fatal…"+want+"…")
	}
}

func TestCrushMayNotGoOnWithoutTheOrgsTools(t *testing.T) {
	s := prompted(t, hostabi.Open{})
	sdktest.Expect(t, s.Send(stderr(`ERRO MCP client failed to initialize error="refused" name=other`)...), ``)
	sdktest.Expect(t, s.Send(stderr(`ERRO MCP client failed to initialize error="refused" name=org`)...), `fail …crash…refused…`)
}

func TestFailuresAreClassedAndLeaveThePromptOwed(t *testing.T) {
	const call = "Agent processing failed: failed to start agent processing stream: "
	for complaint, class := range map[string]hostabi.FailureClass{
		"No providers configured - please run 'crush'":                     hostabi.FailAuth,
		`Failed to override models: large model "x" not found.`:            hostabi.FailFatal,
		call + "retry error: too many   \n  requests: Slow down.":          hostabi.FailRateLimit,
		call + "too many requests: You exceeded your current quota.":       hostabi.FailQuota,
		call + "payment required: Pay.":                                    hostabi.FailQuota,
		call + "bad request: unauthorized: is no valid name.":              hostabi.FailFatal,
		call + "bad request: This model's maximum context length is 4096.": hostabi.FailOverflow,
		call + "internal server error: Sorry.":                             hostabi.FailTransient,
		call + "unexpected EOF.":                                           hostabi.FailTransient,
	} {
		actions := prompted(t, hostabi.Open{}).Send(append(stderr("   ERROR  \n  "+complaint), hostabi.Exit{Code: 1})...)
		sdktest.Expect(t, actions, `fail {"class":"`+string(class)+`","message":"crush: …`)
	}
}

func TestOnlyATurnRefusedWithNoOutputIsFree(t *testing.T) {
	refusal := stderr("ERROR\nAgent processing failed: too many requests: Slow down.")
	for name, c := range map[string]struct {
		events  []hostabi.Event
		charged bool
	}{
		"refused":             {refusal, false},
		"refused after words": {append([]hostabi.Event{hostabi.Line{Body: []byte("I will")}}, refusal...), true},
		"killed in silence":   {[]hostabi.Event{hostabi.Interrupt{}}, true},
	} {
		s := prompted(t, hostabi.Open{})
		s.Send(stderr("INFO Created session")...)
		got := sdktest.One[hostabi.Usage](t, s.Send(append(c.events, hostabi.Exit{Code: 1})...))
		if got != (hostabi.Usage{Unknown: c.charged}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
