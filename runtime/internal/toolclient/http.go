package toolclient

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"os"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/config"
)

// errExpired says that the server has forgotten the session, as many do with one that is idle.
var errExpired = errors.New("the server has ended the session")

// An httpTransport adds a server's headers, bounds its responses, and ends its
// requests with the connection. The MCP client follows no redirect to another
// origin, so the headers go nowhere else.
type httpTransport struct {
	next    http.RoundTripper
	life    context.Context
	headers http.Header
}

func (t *httpTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	stop := context.AfterFunc(t.life, cancel)
	release := func() {
		stop()
		cancel()
	}
	req = req.Clone(ctx)
	maps.Copy(req.Header, t.headers)
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		release()
		return nil, err
	}
	// The SDK would not tell this call, which was not run, from others that it then cuts off.
	if resp.StatusCode == http.StatusNotFound && req.Method == http.MethodPost && req.Header.Get("Mcp-Session-Id") != "" {
		defer release()
		return nil, errors.Join(errExpired, resp.Body.Close())
	}
	resp.Body = &body{http.MaxBytesReader(nil, resp.Body, maxMessage), release}
	return resp, nil
}

type body struct {
	io.ReadCloser
	release func()
}

func (b *body) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}

func headers(server *config.MCPServer) http.Header {
	h := http.Header{}
	for name, value := range server.Headers {
		h.Set(name, value)
	}
	for name, variable := range server.HeadersEnv {
		h.Set(name, strings.TrimSpace(os.Getenv(variable)))
	}
	return h
}
