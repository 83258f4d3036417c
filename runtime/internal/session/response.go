package session

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/lines"
	"github.com/agentrt/agentrt/runtime/internal/network"
)

// hangUp is how soon a connection must end, unanswered, to be taken for a tunnel or
// a forwarded port with nothing behind it, and not for a call that was lost. That
// holds only until the server has answered once.
const hangUp = 2 * time.Second

func (s *Session) client() *http.Client {
	return &http.Client{Transport: s.cfg.Transport, CheckRedirect: checkRedirect}
}

// checkRedirect refuses one to another origin, which would take the key and the
// conversation there.
func checkRedirect(req *http.Request, via []*http.Request) error {
	if network.Origin(req.URL) != network.Origin(via[0].URL) || req.Method != via[0].Method || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// exchange sends a request and streams its response to the plugin.
func (s *Session) exchange(id int, req *http.Request) {
	deliver := func(size int, e hostabi.Event) {
		s.inbox.stream(size, func() {
			// An error that the session caused by closing is not the server's.
			if s.requests[id] == nil || s.ctx.Err() != nil {
				return
			}
			if _, last := e.(hostabi.ResponseEnd); last {
				delete(s.requests, id)
			}
			s.send(e)
		})
	}
	ctx, connected := network.TraceConnection(req.Context())
	end := hostabi.ResponseEnd{Request: id}

	began := time.Now()
	resp, err := s.client().Do(req.WithContext(ctx))
	if err != nil {
		end.Unreachable = !connected() || !s.reached.Load() && time.Since(began) < hangUp
	} else {
		defer resp.Body.Close()
		s.reached.Store(true)
		deliver(0, s.describe(id, resp))
		if kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")); kind == "text/event-stream" && resp.StatusCode < 300 {
			err = s.readEvents(id, resp.Body, deliver)
		} else {
			end.Body, err = s.readWhole(resp.Body)
		}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if err != nil {
		end.Error = s.cfg.Secrets.String(err.Error())
	}
	deliver(len(end.Body), end)
}

func (s *Session) describe(id int, resp *http.Response) hostabi.Response {
	headers := make(map[string]string, len(resp.Header))
	for name, values := range resp.Header {
		headers[strings.ToLower(name)] = s.cfg.Secrets.String(strings.Join(values, ", "))
	}
	return hostabi.Response{
		Request: id, Status: resp.StatusCode, Headers: headers, RetryAfterMS: network.RetryAfter(resp.Header, time.Now()).Milliseconds(),
	}
}

func (s *Session) readEvents(id int, body io.Reader, deliver func(int, hostabi.Event)) error {
	events := lines.NewEvents(body, maxLine)
	for {
		event, err := events.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case event.Cut > 0:
			return fmt.Errorf("an event of the stream is over %d MiB", maxLine>>20)
		}
		deliver(len(event.Data), hostabi.StreamEvent{Request: id, Name: event.Name, Body: bytes.Clone(s.cfg.Secrets.Bytes(event.Data))})
	}
}

func (s *Session) readWhole(body io.Reader) ([]byte, error) {
	b, err := io.ReadAll(io.LimitReader(body, maxLine+1))
	if len(b) > maxLine {
		return nil, fmt.Errorf("the response is over %d MiB", maxLine>>20)
	}
	return s.cfg.Secrets.Bytes(b), err
}
