package gateway_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/agentrt/agentrt/runtime/internal/gateway"
)

func TestWhatOneSessionHasUnderWayIsBoundedAndHoldsUpNoOther(t *testing.T) {
	const route = "POST /v1/messages/count_tokens"
	largest := strings.Repeat(" ", 64<<20)
	arrived, answer := make(chan struct{}), make(chan struct{})
	server := upstream(t, func(_ http.ResponseWriter, r *http.Request) {
		if n, _ := io.Copy(io.Discard, r.Body); n == int64(len(largest)) {
			arrived <- struct{}{}
			<-answer
		}
	})
	var shared gateway.Server
	defer shared.Close()
	session := func() client {
		url, token, stop, err := shared.Serve(gateway.Upstream{BaseURL: server, Wires: allWires}, &ledger{})
		if err != nil {
			t.Fatal(err)
		}
		return client{t, url, token, stop}
	}
	expect := func(c client, body string, want int, mention string) {
		if status, reply := c.do(route, body); status != want || !strings.Contains(reply, mention) {
			t.Errorf("a request of %d bytes got %d %s, want %d", len(body), status, reply, want)
		}
	}

	greedy := session()
	var underWay sync.WaitGroup
	for range 4 {
		underWay.Go(func() { expect(greedy, largest, http.StatusOK, "") })
		<-arrived
	}
	expect(greedy, "{}", http.StatusBadRequest, "over 256 MiB together")
	expect(session(), "{}", http.StatusOK, "")
	close(answer)
	underWay.Wait()
	expect(greedy, "{}", http.StatusOK, "")
}
