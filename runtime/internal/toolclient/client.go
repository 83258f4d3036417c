// Package toolclient makes an outside MCP server's tools into tools of the host,
// so that every runner gets them the same way.
package toolclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
	"github.com/agentrt/agentrt/runtime/internal/secret"
	"github.com/agentrt/agentrt/runtime/internal/tools"
)

// MaxWait is the longest that a server is waited for, because several CLIs give
// up on a tool after a minute.
const MaxWait = 50 * time.Second

// retryAfter is how long a server that could not list its tools is left alone,
// so that it does not hold up every agent that wakes.
const retryAfter = time.Minute

// Options say where and how a server runs.
type Options struct {
	// Dir is where its command starts.
	Dir string
	// Env is added to its environment, and Transport reaches one that has a URL.
	Env       []string
	Transport http.RoundTripper
	// Sandbox confines it, unless it is nil.
	Sandbox *sandbox.Box
	// Wait bounds each call, with any start of the server that it needs.
	Wait time.Duration
	// Count, if set, is given each process tree that is started. Release is called
	// once that is gone.
	Count func(*proc.Process) (release func())
	// Secrets are cut out of all that the server says. They should include its own.
	Secrets *secret.Set
}

// A Client is one server, shared by the roles that list it. It connects when it
// is first needed, and again after the server has died or hung.
type Client struct {
	server  *config.MCPServer
	options Options

	// turn is a lock on the rest that a waiter can give up on.
	turn     chan struct{}
	conn     *connection
	tools    []tools.Tool
	listed   bool
	failure  error
	failedAt time.Time
}

// New connects to nothing.
func New(server *config.MCPServer, options Options) *Client {
	return &Client{server: server, options: options, turn: make(chan struct{}, 1)}
}

func (c *Client) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case c.turn <- struct{}{}:
		return func() { <-c.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Tools returns the server's tools, each named after it. The first list stands
// for the whole run, so that providers can cache the start of each request.
func (c *Client) Tools(ctx context.Context) ([]tools.Tool, error) {
	unlock, err := c.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if c.listed || time.Since(c.failedAt) < retryAfter {
		return c.tools, c.failure
	}
	bounded, cancel := context.WithTimeout(ctx, c.options.Wait)
	defer cancel()
	conn, err := c.connect(bounded)
	if err == nil {
		c.tools, err = c.list(bounded, conn)
	}
	c.listed, c.failure = err == nil, nil
	if err != nil && ctx.Err() == nil { // a caller that gave up says nothing against the server
		c.failure, c.failedAt = c.explain(conn, err), time.Now()
		c.disconnect()
		return nil, c.failure
	}
	return c.tools, err
}

// connect needs the lock.
func (c *Client) connect(ctx context.Context) (*connection, error) {
	if c.conn != nil {
		if alive, err := c.conn.alive(ctx); alive || err != nil {
			return c.conn, err
		}
	}
	c.disconnect()
	conn, err := dial(ctx, c.server, c.options)
	if err == nil {
		c.conn = conn
	}
	return conn, err
}

func (c *Client) disconnect() {
	if c.conn != nil {
		c.conn.close()
		c.conn = nil
	}
}

// call tries again only in place of a session that had expired. After any other failure
// the server may have acted.
func (c *Client) call(ctx context.Context, params *mcp.CallToolParams) tools.Result {
	ctx, cancel := context.WithTimeout(ctx, c.options.Wait)
	defer cancel()
	for first := true; ; first = false {
		conn, err := c.connectFor(ctx)
		if err != nil {
			return tools.Result{Text: tools.Bound("Not run: " + c.explain(conn, err).Error()), IsError: true}
		}
		result, err := conn.session.CallTool(ctx, params)
		switch {
		case err == nil:
			return tools.Result{Text: tools.Bound(c.options.Secrets.String(render(result))), IsError: result.IsError}
		case first && errors.Is(err, errExpired):
			conn.ended.Store(true)
		default:
			return c.failed(conn, err)
		}
	}
}

// connectFor returns a connection that is not restarted until call ends.
func (c *Client) connectFor(call context.Context) (*connection, error) {
	unlock, err := c.lock(call)
	if err != nil {
		return nil, err
	}
	defer unlock()
	conn, err := c.connect(call)
	if err == nil {
		conn.track(call)
	}
	return conn, err
}

func (c *Client) failed(conn *connection, err error) tools.Result {
	text := c.explain(conn, err).Error()
	if !refused(err) {
		text += "\nIt may or may not have acted on the call."
	}
	// A refusal with an HTTP error status may be of the session, not of the call.
	if errors.Is(err, errRejected) || !refused(err) && !errors.Is(err, context.Canceled) {
		conn.doubt()
	}
	return tools.Result{Text: tools.Bound(text), IsError: true}
}

func (c *Client) explain(conn *connection, err error) error {
	cause := "failed: " + err.Error()
	if errors.Is(err, context.DeadlineExceeded) {
		cause = fmt.Sprintf("did not answer within %s", c.options.Wait)
	}
	if tail := conn.stderr(); tail != "" && !refused(err) {
		tail += sandbox.Footnotes(c.options.Sandbox.Refusals(tail))
		cause += "; the end of its stderr:\n" + tail
	}
	return errors.New(c.options.Secrets.String("MCP server " + c.server.Name + " " + cause))
}

// Close ends the connection, and the server's processes.
func (c *Client) Close() {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	c.disconnect()
}
