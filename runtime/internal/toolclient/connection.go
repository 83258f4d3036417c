package toolclient

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/lines"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

const (
	maxMessage = 8 << 20
	stderrTail = 2 << 10
	// probeWait is how long a server in doubt has to show that it still works.
	probeWait = 2 * time.Second
)

// A connection is one life of a server.
type connection struct {
	session *mcp.ClientSession
	// tree and tail are nil for a server that is reached by HTTP.
	tree *proc.Process
	tail *lines.Tail
	// sever cuts off every HTTP request.
	sever    context.CancelFunc
	watchers sync.WaitGroup

	ended, doubted atomic.Bool
	// calls each end when a call returns or its deadline passes. They need the
	// client's lock.
	calls []context.Context
}

// dial returns a connection even with an error, for the sake of its stderr.
func dial(ctx context.Context, server *config.MCPServer, options Options) (*connection, error) {
	life, sever := context.WithCancel(context.Background())
	c := &connection{sever: sever}
	var transport mcp.Transport
	var err error
	if server.URL != "" {
		carrier := &httpTransport{next: cmp.Or(options.Transport, http.DefaultTransport), life: life, headers: headers(server)}
		transport = &mcp.StreamableClientTransport{
			Endpoint: server.URL, HTTPClient: &http.Client{Transport: carrier},
			DisableStandaloneSSE: true, MaxEventSize: maxMessage,
		}
	} else {
		transport, err = c.start(server, options)
	}
	if err == nil {
		client := mcp.NewClient(&mcp.Implementation{Name: "agentrt", Version: "1"}, &mcp.ClientOptions{
			Capabilities: &mcp.ClientCapabilities{},
		})
		client.AddSendingMiddleware(uncached)
		// A server that reads nothing would block a write past any deadline.
		stop := context.AfterFunc(ctx, c.kill)
		c.session, err = client.Connect(ctx, transport, nil)
		if !stop() {
			err = ctx.Err()
		}
	}
	if err != nil {
		c.close()
		return c, err
	}
	c.watchers.Go(func() {
		_ = c.session.Wait() // the next call reports it
		c.ended.Store(true)
	})
	return c, nil
}

// doubt has the connection checked before its next use. It is not closed at once,
// because one slow call says little of the calls of other roles.
func (c *connection) doubt() { c.doubted.Store(true) }

// track keeps the server from being restarted until call ends.
func (c *connection) track(call context.Context) {
	over := func(ctx context.Context) bool { return ctx.Err() != nil }
	c.calls = append(slices.DeleteFunc(c.calls, over), call)
}

// alive settles any doubt, unless ctx ends first. A server that takes one request
// at a time is silent while it works, so silence counts only once no call is left.
func (c *connection) alive(ctx context.Context) (bool, error) {
	if c.ended.Load() || !c.doubted.Swap(false) {
		return !c.ended.Load(), nil
	}
	for {
		busy := slices.ContainsFunc(c.calls, func(call context.Context) bool { return call.Err() == nil })
		if answered := c.probe(); answered || !busy {
			return answered, nil
		}
		for _, call := range c.calls {
			select {
			case <-call.Done():
			case <-ctx.Done():
				c.doubt()
				return false, ctx.Err()
			}
		}
	}
}

func (c *connection) probe() bool {
	ctx, cancel := context.WithTimeout(context.Background(), probeWait)
	defer cancel()
	_, err := c.session.ListTools(ctx, nil)
	return err == nil
}

// uncached keeps the SDK from answering a probe with the list that it has.
func uncached(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
			list.TTLMs = 0
		}
		return result, err
	}
}

func (c *connection) stderr() string {
	if c == nil || c.tail == nil {
		return ""
	}
	return strings.TrimSpace(c.tail.String())
}

func (c *connection) kill() {
	if c.sever(); c.tree != nil {
		c.tree.Kill()
	}
}

func (c *connection) close() {
	defer time.AfterFunc(probeWait, c.sever).Stop()
	if c.tree != nil {
		c.tree.Stop()
		c.tree.Wait()
	}
	if c.session != nil {
		_ = c.session.Close() // a server that has gone cannot be taken leave of
	}
	c.watchers.Wait()
	if c.sever(); c.tree != nil {
		c.tree.Close()
	}
}

// errRejected is how the SDK reports an HTTP request that failed. It has the form
// of a server's error, and a code that a server may use too.
var errRejected = &jsonrpc.Error{Code: -32005, Message: "rejected by transport"}

// refused reports whether the server itself answered with an error.
func refused(err error) bool {
	answer, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && (answer.Code != errRejected.Code || answer.Message != errRejected.Message)
}
