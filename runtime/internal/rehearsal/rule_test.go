package rehearsal_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

func prompt(text string) string {
	return `{"model":"m","tools":[{"function":{"name":"shell"}}],"messages":[{"role":"user","content":` + quote(text) + `}]}`
}

func TestTheFirstRuleThatFitsWins(t *testing.T) {
	s := start(t, `
reply = [
  { role = "Lead", heard = "go" },
  { heard = ["red", "blue"] },
  { heard = "once", times = 1 },
  { heard = "once" },
  { model = "other" },
  { model = "m", matches = '^\d+$' },
]`)
	for _, step := range []struct {
		role, heard string
		rule        int
	}{
		{"lead", "go", 1}, {"dev", "go", 0},
		{"dev", "blue and red", 2}, {"dev", "red", 0},
		{"dev", "once", 3}, {"qa", "once", 4},
		{"dev", "42", 6}, {"dev", "x42", 0},
	} {
		_, call := s.postAs(step.role, "/chat/completions", prompt(step.heard))
		equal(t, step.role+" hears "+step.heard, call.Rule, step.rule)
	}
}

func TestOnlyWhatFollowsTheModelsLastMessageIsHeard(t *testing.T) {
	s := start(t, "[[reply]]\nafter = 'shell'")
	_, call := s.post("/messages", `{"max_tokens":9,"system":"rules","messages":[
		{"role":"user","content":"old"},
		{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"shell","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"out"}]},
		{"role":"assistant","content":"done"},
		{"role":"user","content":[{"type":"image"},{"type":"text","text":"new"}]},
		{"role":"system","content":"reminder"}]}`)
	equal(t, "heard", call.Heard, "\nnew\nreminder")
	equal(t, "system", call.System, "rules")
	equal(t, "rule", call.Rule, 0)
}

func TestGroupsAreFilledIn(t *testing.T) {
	s := start(t, `
[[reply]]
matches = '\[task (t\d+)\] (?P<title>.*)'
say = "${title} costs $$5"
[[reply.call]]
tool = "shell"
task = "$1"
more = { list = ["$title", 2] }

[[reply]]
say = "$1 $$HOME"
`)
	body, _ := s.post("/chat/completions", prompt(`[task t12] Say "hi"`))
	message := gjson.Get(body, "choices.0.message")
	equal(t, "text", message.Get("content").Str, `Say "hi" costs $5`)
	equal(t, "arguments", message.Get("tool_calls.0.function.arguments").Str, `{"more":{"list":["Say \"hi\"",2]},"task":"t12"}`)

	body, _ = s.post("/chat/completions", prompt("other"))
	equal(t, "text without matches", gjson.Get(body, "choices.0.message.content").Str, "$1 $$HOME")
}

func TestOddArgumentsAreSentAsWritten(t *testing.T) {
	s := start(t, `reply = [{ call = [{ tool = "a", args = '{"broken' }, { tool = "b", args = { tool = 1 } }, { tool = "c" }] }]`)
	body, _ := s.post("/chat/completions", prompt("hi"))
	equal(t, "arguments", gjson.Get(body, "choices.0.message.tool_calls.#.function.arguments").Value(), any([]any{`{"broken`, `{"tool":1}`, `{}`}))
}

func TestARequestWithoutToolsLeavesRulesWithCallsAlone(t *testing.T) {
	s := start(t, `reply = [{ heard = "go", times = 1, call = [{ tool = "shell" }] }]`)
	_, title := s.post("/chat/completions", `{"messages":[{"role":"user","content":"a title for: go"}]}`)
	_, turn := s.post("/chat/completions", prompt("go"))
	equal(t, "rules", []int{title.Rule, turn.Rule}, []int{0, 1})
}

func TestTimesHoldsForCallsAtOnce(t *testing.T) {
	s := start(t, `reply = [{ times = 3, usage = { output = 1 } }, { usage = { input = 1 } }]`)
	var calls sync.WaitGroup
	for i := range 20 {
		calls.Go(func() {
			c := clients[rehearsal.Chat](s.BaseURL(fmt.Sprint("role", i)))
			c.say("hi")
			if _, err := c.ask(t.Context(), true); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	equal(t, "usage", s.Usage(), rehearsal.Usage{Input: 17, Output: 3})
}

func TestCallIDsDifferAcrossServers(t *testing.T) {
	seen := map[string]bool{}
	for range 2 {
		body, _ := start(t, writeTwoFiles).post("/chat/completions", prompt("[task t1]"))
		for _, id := range gjson.Get(body, "choices.0.message.tool_calls.#.id").Array() {
			seen[id.Str] = true
		}
	}
	equal(t, "distinct ids", len(seen), 4)
}
