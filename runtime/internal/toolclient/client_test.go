package toolclient

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/tools"
)

func TestMain(m *testing.M) {
	proc.Init()
	if len(os.Args) == 3 && os.Args[1] == "serve" {
		serve(os.Args[2])
		return
	}
	m.Run()
}

// serve is a server that answers one request at a time. A tool named by a number
// fails with that code, and "slow" lasts until the gate answers. It tells the gate
// of each request that is given up on.
func serve(gate string) {
	visit := func(path string) {
		if resp, err := http.Get(gate + path); err == nil {
			_ = resp.Body.Close()
		}
	}
	type request struct {
		ID     json.RawMessage
		Method string
		Params struct{ Name string }
	}
	requests := make(chan request, 100)
	go func() {
		defer close(requests)
		for in := bufio.NewScanner(os.Stdin); in.Scan(); {
			var r request
			if err := json.Unmarshal(in.Bytes(), &r); err == nil && r.ID != nil {
				requests <- r
			} else if r.Method == "notifications/cancelled" {
				visit("/cancelled")
			}
		}
	}()
	for r := range requests {
		answer := `"error":{"code":-32601,"message":"no such method"}`
		switch _, notNumber := strconv.Atoi(r.Params.Name); {
		case r.Method == "initialize":
			answer = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}`
		case r.Method == "tools/list":
			answer = `"result":{"tools":[]}`
		case notNumber == nil:
			answer = `"error":{"code":` + r.Params.Name + `,"message":"no such ticket"}`
		case r.Method == "tools/call":
			if r.Params.Name == "slow" {
				visit("/slow")
			}
			answer = fmt.Sprintf(`"result":{"content":[{"type":"text","text":"process %d"}]}`, os.Getpid())
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", r.ID, answer)
	}
}

// A serialServer is the client of a process that runs serve.
type serialServer struct {
	*Client
	visits  chan string
	release context.CancelFunc
}

func startSerial(t *testing.T) serialServer {
	held, release := context.WithCancel(t.Context())
	visits := make(chan string, 100)
	gate := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if visits <- r.URL.Path; r.URL.Path == "/slow" {
			<-held.Done()
		}
	}))
	t.Cleanup(gate.Close)
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	client := New(&config.MCPServer{Name: "s", Command: []string{self, "serve", gate.URL}}, Options{Dir: t.TempDir(), Wait: MaxWait})
	t.Cleanup(client.Close)
	return serialServer{client, visits, release}
}

func (s serialServer) begin(ctx context.Context, tool string) <-chan tools.Result {
	result := make(chan tools.Result, 1)
	go func() { result <- s.call(ctx, &mcp.CallToolParams{Name: tool}) }()
	return result
}

func TestAnyErrorThatTheServerSendsIsARefusal(t *testing.T) {
	s := startSerial(t)
	before := <-s.begin(t.Context(), "who")
	for _, code := range []string{"-32602", "-32000", "-32001", "-32005", "404"} {
		if got := <-s.begin(t.Context(), code); !got.IsError || !strings.HasSuffix(got.Text, "no such ticket") {
			t.Errorf("code %s: got %+v", code, got)
		}
	}
	if after := <-s.begin(t.Context(), "who"); after != before || after.IsError {
		t.Errorf("the server was %+v, and is %+v", before, after)
	}
}

func TestAFailureOfTheTransportIsNoRefusal(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	_, err := dial(t.Context(), &config.MCPServer{URL: gone.URL}, Options{Wait: time.Minute})
	if !errors.Is(err, errRejected) || refused(err) {
		t.Errorf("%v is not taken for a failure of the transport", err)
	}
}

func TestABusyServerIsNotRestartedUnderACall(t *testing.T) {
	t.Parallel()
	s := startSerial(t)
	want := <-s.begin(t.Context(), "who")
	slow := s.begin(t.Context(), "slow")
	<-s.visits
	s.conn.doubt()
	next := s.begin(t.Context(), "who")
	select {
	case <-s.visits: // the probe has gone unanswered
	case got := <-slow:
		t.Fatalf("the call under way got %+v", got)
	}
	s.release()
	if slow, next := <-slow, <-next; slow != want || next != want || want.IsError {
		t.Errorf("got %+v and %+v, want %+v", slow, next, want)
	}
}

func TestAHungServerIsRestartedOnceNoCallIsLeft(t *testing.T) {
	t.Parallel()
	s := startSerial(t)
	before := <-s.begin(t.Context(), "who")
	ctx, giveUp := context.WithCancel(t.Context())
	slow := s.begin(ctx, "slow")
	<-s.visits
	giveUp()
	<-slow
	s.conn.doubt()
	if after := <-s.begin(t.Context(), "who"); after == before || after.IsError {
		t.Errorf("the server was %+v, and is %+v", before, after)
	}
}
