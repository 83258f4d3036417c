package network

import (
	"context"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"sync/atomic"
	"time"
)

// TraceConnection returns a context for one request. connected says whether its latest try got
// a connection, after which the server may have the request whatever the error.
func TraceConnection(ctx context.Context) (_ context.Context, connected func() bool) {
	var got atomic.Bool
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { got.Store(false) },
		GotConn: func(httptrace.GotConnInfo) { got.Store(true) },
	}), got.Load
}

// RetryAfter is the wait that a response asks for, or 0.
func RetryAfter(h http.Header, now time.Time) time.Duration {
	const longest = 1 << 62
	for _, form := range []struct {
		header string
		unit   time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if n, err := strconv.ParseFloat(h.Get(form.header), 64); err == nil && n >= 0 {
			return time.Duration(min(n*float64(form.unit), longest))
		}
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return max(0, at.Sub(now))
	}
	return 0
}
