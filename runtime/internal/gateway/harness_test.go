package gateway_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/gateway"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
	"github.com/agentrt/agentrt/sdk/wire"
)

const realKey = "sk-the-real-key-0123456789"

var allWires = []hostabi.Wire{wire.Messages, wire.Chat, wire.Responses, wire.Gemini}

// A ledger is a meter that keeps what it is told.
type ledger struct {
	grant int
	// reserving and settling, if set, run first.
	reserving func(context.Context) error
	settling  func()

	mu      sync.Mutex
	calls   []gateway.Call
	settled []gateway.Settlement
}

func (l *ledger) Reserve(ctx context.Context, call gateway.Call) (id, maxOutput int, err error) {
	if l.reserving != nil {
		if err := l.reserving(ctx); err != nil {
			return 0, 0, err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls = append(l.calls, call)
	return len(l.calls), l.grant, nil
}

func (l *ledger) Settle(s gateway.Settlement) {
	if l.settling != nil {
		l.settling()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.settled = append(l.settled, s)
}

func (l *ledger) seen() ([]gateway.Call, []gateway.Settlement) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.calls, l.settled
}

// only returns the one call so far, which must be settled.
func (l *ledger) only(t *testing.T) (gateway.Call, gateway.Settlement) {
	t.Helper()
	calls, settled := l.seen()
	if len(calls) != 1 || len(settled) != 1 || settled[0].Call != 1 {
		t.Fatalf("reserved %+v and settled %+v, want one call", calls, settled)
	}
	settlement := settled[0]
	settlement.Call = 0
	return calls[0], settlement
}

// A client is a CLI's view of its session.
type client struct {
	t          testing.TB
	url, token string
	stop       func()
}

func connect(t testing.TB, baseURL string, meter gateway.Meter) client {
	return connectTo(t, gateway.Upstream{BaseURL: baseURL, Key: realKey, Wires: allWires}, meter)
}

func connectTo(t testing.TB, up gateway.Upstream, meter gateway.Meter) client {
	t.Helper()
	var server gateway.Server
	url, token, stop, err := server.Serve(up, meter)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	return client{t, url, token, stop}
}

// send takes headers as names and values. Without any it sends a bearer token.
func (c client) send(route, body string, headers ...string) (*http.Response, error) {
	method, path, _ := strings.Cut(route, " ")
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	if headers == nil {
		headers = []string{"Authorization", "Bearer " + c.token}
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	return http.DefaultClient.Do(req)
}

// open leaves the reply to be read.
func (c client) open(route, body string, headers ...string) *http.Response {
	c.t.Helper()
	resp, err := c.send(route, body, headers...)
	if err != nil {
		c.t.Fatal(err)
	}
	return resp
}

func (c client) do(route, body string, headers ...string) (status int, reply string) {
	c.t.Helper()
	resp := c.open(route, body, headers...)
	defer resp.Body.Close()
	b, err := io.ReadAll(resp.Body)
	if err != nil {
		c.t.Fatal(err)
	}
	return resp.StatusCode, string(b)
}

func scripted(t testing.TB, text string, options ...rehearsal.Option) *rehearsal.Server {
	t.Helper()
	script, err := rehearsal.Parse("script.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	server, err := rehearsal.Start(script, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	return server
}

func upstream(t testing.TB, h http.HandlerFunc) string {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL
}

// echo replies with the body that it got.
func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, _ = w.Write(body)
}

func stream(w http.ResponseWriter, pieces ...string) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, piece := range pieces {
		_, _ = io.WriteString(w, piece)
		w.(http.Flusher).Flush()
	}
}

func total(settled []gateway.Settlement) (sum rehearsal.Usage) {
	for _, s := range settled {
		sum.Input += s.Input
		sum.CacheRead += s.CacheRead
		sum.CacheWrite += s.CacheWrite
		sum.Output += s.Output
	}
	return sum
}

const (
	messages  = "POST /v1/messages"
	chat      = "POST /chat/completions"
	responses = "POST /responses"
	gemini    = "POST /v1beta/models/m:generateContent"

	hello       = `"model":"m","messages":[{"role":"user","content":"hello"}]`
	helloGemini = `{"contents":[{"role":"user","parts":[{"text":"hello"}]}]}`
)

type sample struct{ name, route, body string }

var (
	wholes = []sample{
		{"messages", messages, `{"max_tokens":900,` + hello + `}`},
		{"chat", chat, `{` + hello + `}`},
		{"responses", responses, `{"model":"m","input":"hello"}`},
		{"gemini", gemini, helloGemini},
	}
	streams = []sample{
		{"messages stream", messages + "?beta=true", `{"stream":true,"max_tokens":900,` + hello + `}`},
		{"chat stream", chat, `{"stream":true,"stream_options":{"include_usage":true},` + hello + `}`},
		{"responses stream", responses, `{"stream":true,"model":"m","input":"hello"}`},
		{"gemini stream", "POST /v1beta/models/m:streamGenerateContent?alt=sse", helloGemini},
	}
)

func each(t *testing.T, samples []sample, test func(*testing.T, sample)) {
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) { test(t, s) })
	}
}
