package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/gateway"
)

func TestTheKeyTakesTheTokensPlace(t *testing.T) {
	for _, c := range []struct{ route, header, prefix, key string }{
		{messages, "X-Api-Key", "", realKey},
		{messages, "Authorization", "Bearer ", realKey},
		{chat, "Authorization", "Bearer ", realKey},
		{gemini, "X-Goog-Api-Key", "", realKey},
		{messages, "X-Api-Key", "", ""},
	} {
		got := make(chan *http.Request, 1)
		base := upstream(t, func(_ http.ResponseWriter, r *http.Request) { got <- r })
		cli := connectTo(t, gateway.Upstream{BaseURL: base + "/a%2Fb/?version=1", Key: c.key, Wires: allWires}, &ledger{})
		cli.do(c.route+"?beta=true", `{}`, "Authorization", "Bearer a-login", c.header, c.prefix+cli.token, "X-Beta", "a,b", "User-Agent", "cli")

		want := http.Header{"X-Beta": {"a,b"}, "User-Agent": {"cli"}, "Accept-Encoding": {"gzip"}, "Content-Length": {"2"}}
		if c.key != "" {
			want.Set(c.header, c.prefix+c.key)
		}
		r := <-got
		if fmt.Sprint(r.Header) != fmt.Sprint(want) || r.RequestURI != "/a%2Fb"+strings.Fields(c.route)[1]+"?version=1&beta=true" {
			t.Errorf("%+v: the server got %s with %v", c, r.RequestURI, r.Header)
		}
	}
}

func TestATokenServesOnlyItsOwnLiveSession(t *testing.T) {
	var server gateway.Server
	defer server.Close()
	var clients [2]client
	for i := range clients {
		url, token, stop, err := server.Serve(gateway.Upstream{BaseURL: upstream(t, echo), Wires: allWires}, &ledger{})
		if err != nil {
			t.Fatal(err)
		}
		clients[i] = client{t, url, token, stop}
	}
	first, second := clients[0], clients[1]
	check := func(what string, c client, token string, want int) {
		t.Helper()
		if status, _ := c.do(chat, `{}`, "Api-Key", token); status != want {
			t.Errorf("%s got %d", what, status)
		}
	}
	check("no token", first, "", 401)
	check("another session's token", first, second.token, 401)
	check("its own token", first, first.token, 200)
	first.stop()
	check("a stopped session", first, first.token, 401)
	check("the session that was not stopped", second, second.token, 200)
}

func TestFreeRoutesAreNotReserved(t *testing.T) {
	meter := &ledger{}
	c := connect(t, scripted(t, talk).BaseURL("dev"), meter)
	for _, route := range []string{"POST /v1/messages/count_tokens", "POST /v1beta/models/m:countTokens", "GET /models"} {
		if status, reply := c.do(route, `{}`); status != http.StatusOK {
			t.Error(route, status, reply)
		}
	}
	if calls, settled := meter.seen(); len(calls)+len(settled) > 0 {
		t.Error(calls, settled)
	}
}

func TestAnErrorThatQuotesTheKeyIsRedacted(t *testing.T) {
	resp := connect(t, upstream(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Seen", r.Header.Get("Authorization"))
		http.Error(w, "bad key "+realKey, http.StatusUnauthorized)
	}), &ledger{}).open(chat, `{}`)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if string(body) != "bad key [redacted]\n" || resp.Header.Get("X-Seen") != "Bearer [redacted]" || resp.StatusCode != http.StatusUnauthorized {
		t.Errorf("got %q, %v, %v", body, resp, err)
	}
}

func TestAKeySplitAcrossAStreamIsRedacted(t *testing.T) {
	for split := range len(realKey) {
		read := make(chan struct{})
		resp := connect(t, upstream(t, func(w http.ResponseWriter, _ *http.Request) {
			stream(w, "data: "+realKey[:split])
			<-read
			stream(w, realKey[split:]+" sk-\n\nsk-the")
		}), &ledger{}).open(chat, `{}`)
		_, _ = io.CopyN(io.Discard, resp.Body, int64(len("data: ")))
		close(read)
		if rest, err := io.ReadAll(resp.Body); string(rest) != "[redacted] sk-\n\nsk-the" || err != nil {
			t.Errorf("split at %d: got %q, %v", split, rest, err)
		}
		resp.Body.Close()
	}
}

func TestARedirectIsFollowedByNobody(t *testing.T) {
	meter, elsewhere := &ledger{}, upstream(t, unused(t))
	status, reply := connect(t, upstream(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP), meter).do(chat, `{}`)
	if _, got := meter.only(t); status != 400 || !strings.Contains(reply, "set base_url") || got != (gateway.Settlement{Status: 307}) {
		t.Error(status, reply, got)
	}
}

func TestAReplyThatCannotBeReadIsWithheldAndCharged(t *testing.T) {
	for name, h := range map[string]http.HandlerFunc{
		"encoding": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Encoding", "br") },
		"16 MiB":   func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 16<<20+1)) },
	} {
		meter := &ledger{}
		status, reply := connect(t, upstream(t, h), meter).do(chat, `{}`)
		if _, got := meter.only(t); status != 502 || !strings.Contains(reply, name) || !got.Unknown {
			t.Error(status, reply, got)
		}
	}
}

func TestAnUnusableUpstreamIsExplained(t *testing.T) {
	for want, up := range map[string]gateway.Upstream{
		"starts with http://": {BaseURL: "localhost:80"},
		`"odd" lacks`:         {BaseURL: "http://localhost", Wires: []hostabi.Wire{{Name: "odd"}}},
	} {
		if _, _, _, err := new(gateway.Server).Serve(up, &ledger{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkCall makes a call of 100 events with and without the gateway. The
// difference is the latency that it adds.
func BenchmarkCall(b *testing.B) {
	events := append(slices.Repeat([]string{`data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"word "}}` + "\n\n"}, 99),
		`data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":9,"output_tokens":99}}`+"\n\n")
	base := upstream(b, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		stream(w, events...)
	})
	for _, kB := range []int{1, 400} {
		body := `{"max_tokens":900,"system":"` + strings.Repeat("some text ", kB*100) + `",` + hello + `}`
		for _, way := range []string{"direct", "gateway"} {
			b.Run(fmt.Sprintf("%dkB/%s", kB, way), func(b *testing.B) {
				c := client{t: b, url: base}
				if way == "gateway" {
					c = connect(b, base, &ledger{grant: 500})
				}
				for b.Loop() {
					c.do(messages, body)
				}
			})
		}
	}
}
