package gateway_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/gateway"
)

const talk = "[[reply]]\nsay = \"one two three four five six seven eight nine ten\"\n"

func TestSettlementsAreTheServersOwnFigures(t *testing.T) {
	each(t, slices.Concat(wholes, streams), func(t *testing.T, s sample) {
		model := scripted(t, talk+"usage = { input = 11, cache_read = 7, cache_write = 5, output = 200 }")
		meter := &ledger{grant: 200}
		if status, reply := connect(t, model.BaseURL("dev"), meter).do(s.route, s.body); status != http.StatusOK {
			t.Fatal(status, reply)
		}
		call, got := meter.only(t)
		u := model.Usage()
		want := gateway.Settlement{Status: 200, Usage: hostabi.Usage{Input: u.Input, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Output: 200}}
		if got != want || u.CacheRead != 7 {
			t.Errorf("settled %+v, and the server counted %+v", got, u)
		}
		if call.Model != "m" || call.Bytes != len(s.body) || call.Input != int64(len(s.body)) {
			t.Errorf("reserved %+v", call)
		}
	})
}

func TestOverlappingCallsAreEachSettledOnce(t *testing.T) {
	model, meter := scripted(t, talk), &ledger{}
	c := connect(t, model.BaseURL("dev"), meter)
	var calls sync.WaitGroup
	for _, s := range slices.Concat(wholes, streams, wholes, streams) {
		calls.Go(func() { c.do(s.route, s.body) })
	}
	calls.Wait()
	_, settled := meter.seen()
	ids := map[int]bool{}
	for _, s := range settled {
		ids[s.Call] = true
	}
	if len(settled) != 16 || len(ids) != 16 || total(settled) != model.Usage() {
		t.Errorf("settled %+v, and the server counted %+v", settled, model.Usage())
	}
}

func TestARefusedCallCostsNothing(t *testing.T) {
	each(t, streams, func(t *testing.T, s sample) {
		meter := &ledger{}
		model := scripted(t, "[[reply]]\nerror = { kind = \"rate_limit\", retry_after = \"7s\" }")
		status, _ := connect(t, model.BaseURL("dev"), meter).do(s.route, s.body)
		if _, got := meter.only(t); status != 429 || got != (gateway.Settlement{Status: 429, RetryAfter: 7 * time.Second}) {
			t.Errorf("status %d, settled %+v", status, got)
		}
	})
}

func TestABrokenReplyIsOfUnknownCost(t *testing.T) {
	each(t, slices.Concat(wholes, streams), func(t *testing.T, s sample) {
		model, meter := scripted(t, talk+`error = { kind = "cut" }`), &ledger{}
		if resp, err := connect(t, model.BaseURL("dev"), meter).send(s.route, s.body); err == nil {
			_, _ = io.Copy(io.Discard, resp.Body)
			resp.Body.Close()
		}
		if _, got := meter.only(t); !got.Unknown || got.Input != model.Usage().Input {
			t.Errorf("settled %+v, and the server counted %+v", got, model.Usage())
		}
	})
}

func TestAServerThatHangsUpMayHaveCharged(t *testing.T) {
	meter := &ledger{}
	c := connect(t, upstream(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }), meter)
	if resp, err := c.send(chat, `{}`); err == nil {
		resp.Body.Close()
		t.Error("got an answer")
	}
	if _, got := meter.only(t); !got.Unknown || got.Unreachable != nil {
		t.Errorf("settled %+v", got)
	}
}

func TestAnUnreachableServerCostsNothingAndGivesNoStatus(t *testing.T) {
	// No connection comes of a certificate that is not trusted.
	server := httptest.NewUnstartedServer(http.HandlerFunc(echo))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	meter := &ledger{}
	if resp, err := connect(t, server.URL, meter).send(chat, `{}`); err == nil {
		resp.Body.Close()
		t.Error("got status", resp.StatusCode)
	}
	if _, got := meter.only(t); got.Usage != (hostabi.Usage{}) || got.Status != 0 || got.Unreachable == nil {
		t.Errorf("settled %+v", got)
	}
}

func TestAReplyWithoutUsageIsEstimated(t *testing.T) {
	model, meter := scripted(t, talk), &ledger{}
	connect(t, model.BaseURL("dev"), meter).do(chat, `{"stream":true,`+hello+`}`)
	if _, got := meter.only(t); got.Usage != (hostabi.Usage{Input: 19, Output: 12, Estimated: true}) {
		t.Errorf("settled %+v", got)
	}
}

func TestFiguresAreReadAsEachServerGivesThem(t *testing.T) {
	for name, c := range map[string]struct {
		route  string
		events []string
		want   hostabi.Usage
	}{
		"only the output at the end": {messages, []string{
			`{"type":"message_start","message":{"usage":{"input_tokens":5,"cache_read_input_tokens":90,"output_tokens":1}}}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":40}}`, `{"type":"message_stop"}`,
		}, hostabi.Usage{Input: 5, CacheRead: 90, Output: 40}},
		"a compaction, which only the list of rounds shows": {messages, []string{
			`{"type":"message_start","message":{"usage":{"input_tokens":230,"cache_creation_input_tokens":6,"output_tokens":1}}}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":10,"iterations":[` +
				`{"type":"compaction","input_tokens":1800,"cache_read_input_tokens":4,"output_tokens":35},` +
				`{"type":"message","input_tokens":230,"cache_read_input_tokens":3,"output_tokens":10}]}}`, `{"type":"message_stop"}`,
		}, hostabi.Usage{Input: 2030, CacheRead: 7, CacheWrite: 6, Output: 45}},
		"one round, which the totals already have": {messages, []string{
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"},` +
				`"usage":{"input_tokens":5,"output_tokens":9,"iterations":[{"type":"message","input_tokens":5,"output_tokens":9}]}}`, `{"type":"message_stop"}`,
		}, hostabi.Usage{Input: 5, Output: 9}},
		"reasoning only in the total, and no closing event": {chat, []string{
			`{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":10,"prompt_cache_hit_tokens":4,"completion_tokens":5,"total_tokens":45}}`,
		}, hostabi.Usage{Input: 6, CacheRead: 4, Output: 35}},
		"zeros": {chat, []string{
			`{"choices":[{"delta":{"content":"12345678"},"finish_reason":"stop"}],"usage":{"prompt_tokens":0,"completion_tokens":-3}}`, `[DONE]`,
		}, hostabi.Usage{Input: 1, Output: 2, Estimated: true}},
		"an error, then the closing event": {chat, []string{
			`{"choices":[{"delta":{"content":"a"},"finish_reason":null}]}`, `{"error":{"message":"overloaded"}}`, `[DONE]`,
		}, hostabi.Usage{Unknown: true}},
		"an error before any output": {chat, []string{`{"error":{"code":429}}`}, hostabi.Usage{}},
		"a response that fails before any output": {responses, []string{
			`{"type":"response.created","response":{"error":null,"usage":null}}`,
			`{"type":"response.failed","response":{"error":{"code":"rate_limit_exceeded"},"usage":null}}`,
		}, hostabi.Usage{}},
		"running totals and thoughts": {gemini, []string{
			`{"usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":2}}`,
			`{"candidates":[{"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":6,"thoughtsTokenCount":20}}`,
		}, hostabi.Usage{Input: 10, Output: 26}},
	} {
		t.Run(name, func(t *testing.T) {
			sent, meter := ": hi\r\n\r\ndata: "+strings.Join(c.events, "\r\n\r\ndata: ")+"\r\n\r\n", &ledger{}
			_, reply := connect(t, upstream(t, func(w http.ResponseWriter, _ *http.Request) { stream(w, sent) }), meter).do(c.route, `{}`)
			if _, got := meter.only(t); got.Usage != c.want || reply != sent {
				t.Errorf("settled %+v, relayed %q", got, reply)
			}
		})
	}
}

func TestTheLastEventWaitsForTheSettlement(t *testing.T) {
	const last = `data: {"type":"response.completed","response":{"usage":{"input_tokens":3,"output_tokens":4}}}`
	// A slow meter gives the event every chance to overtake.
	meter := &ledger{settling: func() { time.Sleep(20 * time.Millisecond) }}
	resp := connect(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		stream(w, last+"\n\n")
		<-r.Context().Done()
	}), meter).open(responses, `{}`)
	defer resp.Body.Close()
	if line, err := bufio.NewReader(resp.Body).ReadString('\n'); line != last+"\n" {
		t.Fatal(line, err)
	}
	if _, got := meter.only(t); got.Usage != (hostabi.Usage{Input: 3, Output: 4}) {
		t.Errorf("settled %+v", got)
	}
}

func TestACallThatIsCutOffKeepsTheFiguresSeen(t *testing.T) {
	for _, by := range []string{"the client", "stop"} {
		t.Run(by, func(t *testing.T) {
			settling := make(chan struct{})
			model, meter := scripted(t, talk+`stall = "1h"`), &ledger{settling: func() { close(settling) }}
			c := connect(t, model.BaseURL("dev"), meter)
			resp := c.open(streams[0].route, streams[0].body)
			defer resp.Body.Close()
			for lines := bufio.NewScanner(resp.Body); !strings.Contains(lines.Text(), "text_delta"); {
				if !lines.Scan() {
					t.Fatal("the stream ended before its first text")
				}
			}
			if by == "the client" {
				resp.Body.Close()
				<-settling
			}
			c.stop()
			if _, got := meter.only(t); !got.Unknown || got.Input == 0 || got.Input != model.Usage().Input {
				t.Errorf("settled %+v", got)
			}
			if _, err := io.ReadAll(resp.Body); err == nil {
				t.Error("the reply seemed whole")
			}
		})
	}
}

func TestStopDoesNotWaitForAClientThatReadsNothing(t *testing.T) {
	meter, sent := &ledger{}, make(chan struct{})
	c := connect(t, upstream(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `"`+strings.Repeat("x", 15<<20)+`"`)
		close(sent)
	}), meter)
	resp := c.open(chat, `{}`)
	defer resp.Body.Close()
	<-sent
	c.stop()
	meter.only(t)
}

func TestStopEndsAWaitForTheBudget(t *testing.T) {
	waiting := make(chan struct{})
	meter := &ledger{reserving: func(ctx context.Context) error {
		close(waiting)
		<-ctx.Done()
		return ctx.Err()
	}}
	c := connect(t, upstream(t, unused(t)), meter)
	go func() {
		<-waiting
		c.stop()
	}()
	if resp, err := c.send(chat, `{}`); err == nil {
		resp.Body.Close()
		t.Error("got status", resp.StatusCode)
	}
	if _, settled := meter.seen(); len(settled) > 0 {
		t.Errorf("settled %+v", settled)
	}
}

func TestACallThatTheMeterRefusesIsNotSent(t *testing.T) {
	meter := &ledger{reserving: func(context.Context) error { return errors.New("the budget is used up") }}
	status, reply := connect(t, upstream(t, unused(t)), meter).do(chat, `{}`)
	if _, settled := meter.seen(); status != 402 || !strings.Contains(reply, "the budget is used up") || len(settled) > 0 {
		t.Error(status, reply, settled)
	}
}

func unused(t *testing.T) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the server got %s %s", r.Method, r.URL) }
}
