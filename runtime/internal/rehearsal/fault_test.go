package rehearsal_test

import (
	"bufio"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

func TestErrorsHaveTheVendorsShape(t *testing.T) {
	type shape struct {
		status int
		sign   string
	}
	for spec, want := range map[string]struct{ openAI, anthropic, google shape }{
		`status = 401`:                     {shape{401, "invalid_api_key"}, shape{401, "authentication_error"}, shape{401, "UNAUTHENTICATED"}},
		`status = 429`:                     {shape{429, "rate_limit_exceeded"}, shape{429, "rate_limit_error"}, shape{429, "PerMinute"}},
		`status = 502`:                     {shape{502, "server_error"}, shape{502, "api_error"}, shape{502, "INTERNAL"}},
		`kind = "quota"`:                   {shape{429, "insufficient_quota"}, shape{400, "credit balance is too low"}, shape{429, "PerDay"}},
		`kind = "context_overflow"`:        {shape{400, "context_length_exceeded"}, shape{400, "prompt is too long"}, shape{400, "exceeds the maximum"}},
		`kind = "overloaded"`:              {shape{503, "server_is_overloaded"}, shape{529, "overloaded_error"}, shape{503, "UNAVAILABLE"}},
		`status = 422, message = "no way"`: {shape{422, "no way"}, shape{422, "no way"}, shape{422, "no way"}},
	} {
		t.Run(spec, func(t *testing.T) {
			eachFormat(t, "[[reply]]\nerror = { "+spec+" }", func(t *testing.T, tr trial) {
				want := map[rehearsal.Format]shape{
					rehearsal.Chat: want.openAI, rehearsal.Responses: want.openAI,
					rehearsal.Messages: want.anthropic, rehearsal.Gemini: want.google,
				}[tr.format]
				tr.say("hi")
				_, call, err := tr.try()
				contains(t, describe(err), want.sign)
				equal(t, "status", call.Status, want.status)
				equal(t, "whole", call.Whole, false)
				equal(t, "usage", tr.Usage(), rehearsal.Usage{})
			})
		})
	}
}

const hello = `{"stream":true,"max_tokens":99,"messages":[{"role":"user","content":"hi"}]}`

func TestRetryAfterIsRoundedUpToSeconds(t *testing.T) {
	s := start(t, "[[reply]]\nerror = { status = 429, retry_after = '1500ms' }")
	resp, err := s.send(t.Context(), "dev", "/messages", hello)
	must(t, err)
	defer resp.Body.Close()
	equal(t, "Retry-After", resp.Header.Get("Retry-After"), "2")
}

func TestAnErrorCanComeInsideAStream(t *testing.T) {
	script := "[[reply]]\nsay = 'onetwosix'\nerror = { status = 500, message = 'boom', in_stream = true }"
	eachFormat(t, script, func(t *testing.T, tr trial) {
		tr.say("hi")
		got, call, err := tr.try()
		contains(t, describe(err), "boom")
		equal(t, "whole", call.Whole, false)
		if !tr.stream {
			equal(t, "status", call.Status, 500)
			return
		}
		equal(t, "status", call.Status, 200)
		equal(t, "text so far", got.text, "onetwo")
		equal(t, "total", tr.Usage(), got.usage)
	})
}

const oneCall = "[[reply]]\nsay = 'Writing.'\ncall = [{ tool = 'write_file', path = 'a.txt' }]\n"

func TestACutReplyEndsInsideItsLastCall(t *testing.T) {
	eachFormat(t, oneCall+"error = { kind = 'cut' }", func(t *testing.T, tr trial) {
		tr.say("hi")
		got, call, err := tr.try()
		if tr.stream {
			must(t, err)
			equal(t, "text", got.text, "Writing.")
		} else {
			contains(t, describe(err), "unexpected EOF")
		}
		equal(t, "ending", got.ending, unfinished)
		equal(t, "has the call", slices.Contains(got.calls, `write_file{"path":"a.txt"}`), false)
		equal(t, "whole", call.Whole, false)
		equal(t, "total", tr.Usage(), got.usage)
	})
}

func TestAReplyCanStopAtTheOutputCap(t *testing.T) {
	eachFormat(t, oneCall+"error = { kind = 'length' }", func(t *testing.T, tr trial) {
		tr.say("hi")
		got, _ := tr.next()
		equal(t, "ending", got.ending, capped)
		equal(t, "has the call", slices.Contains(got.calls, `write_file{"path":"a.txt"}`), false)
		equal(t, "total", tr.Usage(), got.usage)
	})
}

func TestADelayEndsWhenTheClientLeaves(t *testing.T) {
	eachFormat(t, "[[reply]]\ndelay = '1h'", func(t *testing.T, tr trial) {
		ctx, leave := context.WithCancel(t.Context())
		go func() {
			<-tr.started
			leave()
		}()
		tr.say("hi")
		_, err := tr.ask(ctx, tr.stream)
		contains(t, describe(err), "canceled")
		equal(t, "status", (<-tr.ended).Status, 0)
	})
}

func TestAReplyComesAfterItsDelayAndStall(t *testing.T) {
	eachFormat(t, "[[reply]]\ndelay = '1ms'\nstall = '1ms'\nsay = 'at last'", func(t *testing.T, tr trial) {
		tr.say("hi")
		got, _ := tr.next()
		equal(t, "text", got.text, "at last")
	})
}

func TestAStreamStallsAfterItsFirstText(t *testing.T) {
	for _, endedBy := range []string{"client", "server"} {
		t.Run(endedBy, func(t *testing.T) {
			s := start(t, "[[reply]]\nthink = 'hm'\nsay = 'onetwosix'\nstall = '1h'\nusage = { input = 5, output = 9 }")
			resp, err := s.send(t.Context(), "dev", "/messages", hello)
			must(t, err)
			defer resp.Body.Close()
			lines := bufio.NewScanner(resp.Body)
			for lines.Scan() && !strings.Contains(lines.Text(), "text_delta") {
				continue
			}
			contains(t, lines.Text(), `"text":"one"`)
			if endedBy == "client" {
				must(t, resp.Body.Close())
			} else {
				must(t, s.Close())
				equal(t, "calls observed before Close returned", len(s.ended), 1)
			}
			call := <-s.ended
			equal(t, "whole", call.Whole, false)
			equal(t, "usage", call.Usage, rehearsal.Usage{Input: 5, Output: 1})
		})
	}
}
