package rehearsal_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// A trial is one format, streamed or not, against a server of its own.
type trial struct {
	*stage
	client
	format rehearsal.Format
	stream bool
}

func eachFormat(t *testing.T, script string, test func(*testing.T, trial)) {
	for format, connect := range clients {
		for manner, stream := range map[string]bool{"streamed": true, "whole": false} {
			t.Run(string(format)+"/"+manner, func(t *testing.T) {
				s := start(t, script)
				test(t, trial{s, connect(s.BaseURL("dev")), format, stream})
			})
		}
	}
}

func (tr trial) try() (answer, rehearsal.Call, error) {
	a, err := tr.ask(tr.t.Context(), tr.stream)
	return a, <-tr.ended, err
}

func (tr trial) next() (answer, rehearsal.Call) {
	tr.t.Helper()
	a, err := tr.ask(tr.t.Context(), tr.stream)
	must(tr.t, err)
	return a, <-tr.ended
}

const writeTwoFiles = `
[[reply]]
heard = "[task t1]"
think = "Two files are needed."
say = "Writing <both> — naïvely, 世界."
call = [{ tool = "write_file", path = "a.txt" }, { tool = "write_file", path = "b.txt" }]
usage = { input = 100, output = 20, cache_read = 30, cache_write = 7 }

[[reply]]
after = "write_file"
say = "Done."
usage = { input = 1, output = 2 }
`

func TestVendorSDKsHoldAConversation(t *testing.T) {
	eachFormat(t, writeTwoFiles, func(t *testing.T, tr trial) {
		usage := rehearsal.Usage{Input: 100, CacheRead: 30, CacheWrite: 7, Output: 20}
		if tr.format == rehearsal.Gemini {
			usage.Input, usage.CacheWrite = 107, 0
		}
		tr.say("[task t1] Write")
		got, call := tr.next()
		equal(t, "first answer", got, answer{
			think: "Two files are needed.", text: "Writing <both> — naïvely, 世界.",
			calls:  []string{`write_file{"path":"a.txt"}`, `write_file{"path":"b.txt"}`},
			ending: finished, usage: usage,
		})
		contains(t, string(call.Body), "[task t1] Write")
		contains(t, call.Header.Get("Authorization")+call.Header.Get("X-Api-Key")+call.Header.Get("X-Goog-Api-Key"), rehearsal.Key)
		call.Body, call.Header = nil, nil
		equal(t, "first call", call, rehearsal.Call{
			Role: "dev", Format: tr.format, Model: "m", Heard: "[task t1] Write", System: "be brief",
			Tools: []string{"write_file"}, Rule: 1, Status: 200, Usage: usage, Whole: true,
		})

		tr.result("wrote \"it\"")
		tr.say("a reminder")
		got, call = tr.next()
		equal(t, "second answer", got, answer{text: "Done.", ending: finished, usage: rehearsal.Usage{Input: 1, Output: 2}})
		equal(t, "heard", call.Heard, "wrote \"it\"\nwrote \"it\"\na reminder")
		usage.Input++
		usage.Output += 2
		equal(t, "total", tr.Usage(), usage)

		tr.say("anything else?")
		got, call = tr.next()
		contains(t, got.text, "script has no reply")
		equal(t, "rule", call.Rule, 0)
	})
}

func TestACallWithoutItsResultIsRefused(t *testing.T) {
	eachFormat(t, writeTwoFiles, func(t *testing.T, tr trial) {
		tr.say("[task t1] Write")
		tr.next()
		tr.say("never mind")
		before := tr.Usage()
		_, call, err := tr.try()
		contains(t, describe(err), "is not followed by its result")
		contains(t, call.Refused, "is not followed by its result")
		equal(t, "status", call.Status, 400)
		equal(t, "usage", tr.Usage(), before)
	})
}

func TestAMegabytePromptIsHeardWhole(t *testing.T) {
	prompt := strings.Repeat("0123456789abcde\n", 1<<16) + "the end"
	s := start(t, "[[reply]]\nheard = 'the end'\nsay = 'twelve bytes'")
	c := clients[rehearsal.Chat](s.BaseURL("dev"))
	c.say(prompt)
	got, err := c.ask(t.Context(), true)
	must(t, err)
	call := <-s.ended
	equal(t, "heard it all", call.Heard == prompt, true)
	equal(t, "usage from bytes", got.usage, rehearsal.Usage{Input: int64(len(call.Body)+3) / 4, Output: 3})
}

func TestAnEmptyReplyEndsTheTurn(t *testing.T) {
	eachFormat(t, "[[reply]]\nusage = {}", func(t *testing.T, tr trial) {
		tr.say("hello")
		got, _ := tr.next()
		equal(t, "answer", got, answer{ending: finished})
	})
}

func TestThoughtsCarryASignature(t *testing.T) {
	s := start(t, "[[reply]]\nthink = 'hm'\nsay = 'yes'")
	body, _ := s.post("/responses", `{"input":"hi"}`)
	equal(t, "Responses", gjson.Get(body, "output.0.encrypted_content").Str != "", true)
	body, _ = s.post("/models/m:generateContent", `{"contents":[{"parts":[{"text":"hi"}]}]}`)
	equal(t, "Gemini", gjson.Get(body, "candidates.0.content.parts.1.thoughtSignature").Str != "", true)
}

func TestAChatStreamHasUsageOnlyOnRequest(t *testing.T) {
	s := start(t, "")
	body, call := s.post("/chat/completions", `{"stream":true,"messages":[{"role":"user","content":"hi"}]}`)
	equal(t, "has usage", strings.Contains(body, "prompt_tokens"), false)
	equal(t, "whole", call.Whole, true)
	equal(t, "total", s.Usage(), rehearsal.Usage{})
}

func TestDerivedOutputStaysWithinTheCap(t *testing.T) {
	s := start(t, "[[reply]]\nsay = 'far more than two tokens of text'")
	for path, body := range map[string]string{
		"/chat/completions":         `{"max_completion_tokens":2,"messages":[{"role":"user","content":"hi"}]}`,
		"/messages":                 `{"max_tokens":2,"messages":[{"role":"user","content":"hi"}]}`,
		"/responses":                `{"max_output_tokens":2,"input":"hi"}`,
		"/models/m:generateContent": `{"generationConfig":{"maxOutputTokens":2},"contents":[{"parts":[{"text":"hi"}]}]}`,
	} {
		_, call := s.post(path, body)
		equal(t, path, call.Usage.Output, 2)
	}
}
