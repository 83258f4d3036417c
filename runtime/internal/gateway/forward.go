package gateway

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/network"
)

// maxReply is the most that is held of a reply: one event, or all of it if it is not a
// stream.
const maxReply = 16 << 20

// hopHeaders describe one connection, or how a body crossed it.
var hopHeaders = []string{
	"Connection", "Keep-Alive", "Proxy-Connection", "Proxy-Authenticate", "Proxy-Authorization", "Te", "Trailer",
	"Transfer-Encoding", "Upgrade", "Expect", "Accept-Encoding", "Content-Encoding", "Content-Length",
}

func endToEnd(h http.Header) http.Header {
	kept := h.Clone()
	for name := range strings.SplitSeq(strings.Join(h.Values("Connection"), ","), ",") {
		kept.Del(strings.TrimSpace(name))
	}
	for _, name := range hopHeaders {
		kept.Del(name)
	}
	return kept
}

// outbound is the client's request as the server is to get it.
func (s *session) outbound(r *http.Request, to route, body string) *http.Request {
	target := s.base.JoinPath(to.path)
	target.Path = "/" + strings.TrimPrefix(target.Path, "/")
	target.RawQuery = strings.Trim(target.RawQuery+"&"+r.URL.RawQuery, "&")
	out := &http.Request{Method: r.Method, URL: target, Header: endToEnd(r.Header), ContentLength: int64(len(body))}
	if body != "" {
		// GetBody lets the transport replace a connection that was closed while idle.
		out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(body)), nil }
		out.Body = io.NopCloser(strings.NewReader(body))
	}
	for _, place := range to.wire.Keys {
		out.Header.Del(place.Header)
	}
	if s.Key != "" {
		out.Header.Set(to.key.Header, to.key.Prefix+s.Key)
	}
	return out.WithContext(r.Context())
}

// forward sends out and relays the reply. It calls settle once, before the client
// can tell how the exchange has ended.
func (s *session) forward(w http.ResponseWriter, out *http.Request, count *tally, settle func(Settlement)) *refusal {
	// A transport follows no redirect. It asks for gzip and undoes it, so that replies can be read.
	ctx, connected := network.TraceConnection(out.Context())
	resp, err := s.Transport.RoundTrip(out.WithContext(ctx))
	if err != nil {
		result := Settlement{Usage: hostabi.Usage{Unknown: connected()}}
		if !result.Unknown && ctx.Err() == nil {
			result.Unreachable = err
		}
		settle(result)
		hangUp() // a status would say that there is a server
	}
	defer resp.Body.Close()

	accepted := resp.StatusCode < http.StatusMultipleChoices
	done := sync.OnceFunc(func() {
		result := Settlement{Status: resp.StatusCode, RetryAfter: network.RetryAfter(resp.Header, time.Now())}
		if accepted {
			result.Usage = count.usage()
		}
		settle(result)
	})
	defer done()

	kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	switch encoding := cmp.Or(resp.Header.Get("Content-Encoding"), "identity"); {
	case !accepted && resp.StatusCode < http.StatusBadRequest:
		// The CLI would follow it, and take the conversation there.
		return refuse(http.StatusBadRequest, "%s answered with a redirect (%d): set base_url to the server's own address", s.base.Host, resp.StatusCode)
	case encoding != "identity" && out.Method != http.MethodHead:
		return refuse(http.StatusBadGateway, "%s answered in an encoding that was not asked for", s.base.Host)
	case accepted && kind == "text/event-stream":
		s.relayStream(w, resp, count, done)
		return nil
	}
	return s.relayWhole(w, resp, count, done)
}
