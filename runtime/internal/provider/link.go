package provider

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/network"
	"github.com/agentrt/agentrt/runtime/internal/secret"
)

// A Link is the transport of all requests to one provider, whether a plugin or the
// gateway has built them. They come with [Access.Key] where the runner's manifest puts
// it, and leave as the provider's table says. Those for another origin pass unchanged.
type Link struct {
	access  Access
	next    http.RoundTripper
	origin  string
	command *KeyCommand
	// own are the secrets that the server is sent, and org all that the org knows.
	own secret.Set
	org *secret.Set
	// trouble is why the latest request did not reach the server, or was not sent again.
	trouble atomic.Pointer[error]
}

// Link adds each key that command prints to secrets, which may be nil. command is nil
// unless the provider has one.
func (a Access) Link(next http.RoundTripper, command *KeyCommand, secrets *secret.Set) *Link {
	l := &Link{access: a, next: next, command: command, org: secrets}
	if server, err := url.Parse(cmp.Or(a.Endpoint(), a.Runner.GatewayURL)); err == nil {
		l.origin = network.Origin(server)
	}
	l.own.Add(slices.Concat([]string{a.Key}, secret.Written(a.Headers), secret.Written(a.Query))...)
	for _, variable := range a.HeadersEnv {
		l.own.Add(secret.Declared(variable)...)
	}
	return l
}

// Close must come after the last request. It ends a key command that is still running.
func (l *Link) Close() {
	if l.command != nil {
		l.command.end()
		l.command.running.Wait()
	}
}

// Secrets are those that the server has been sent, and so might repeat.
func (l *Link) Secrets() *secret.Set { return &l.own }

// RoundTrip sends a request a second time if the server answers 401 and the key command
// then prints another key.
func (l *Link) RoundTrip(req *http.Request) (*http.Response, error) {
	if network.Origin(req.URL) != l.origin {
		return l.next.RoundTrip(req)
	}
	resp, err := l.send(req)
	if err == nil {
		err = network.Challenge(resp)
	}
	if l.trouble.Store(&err); resp != nil {
		return resp, nil // a refusal says more than the failure to get another key
	}
	return nil, err
}

func (l *Link) send(req *http.Request) (*http.Response, error) {
	if l.command == nil {
		return l.next.RoundTrip(l.dress(req, l.access.Key))
	}
	key, err := l.key(req, "")
	if err != nil {
		if req.Body != nil {
			_ = req.Body.Close() // as a transport must
		}
		return nil, err
	}
	resp, err := l.next.RoundTrip(l.dress(req, key))
	if err != nil || resp.StatusCode != http.StatusUnauthorized || req.Body != nil && req.GetBody == nil {
		return resp, err
	}
	fresh, err := l.key(req, key)
	if err != nil || fresh == key {
		return resp, err
	}
	again := l.dress(req, fresh)
	if req.Body != nil {
		if again.Body, err = req.GetBody(); err != nil {
			return resp, err
		}
	}
	_ = resp.Body.Close() // nothing in it is wanted
	return l.next.RoundTrip(again)
}

func (l *Link) key(req *http.Request, refused string) (string, error) {
	return l.command.key(req.Context(), refused, l.org, func(key string) {
		l.own.Add(key)
		l.org.Add(key)
	})
}

// dress returns a copy of the request as the server is to get it.
func (l *Link) dress(req *http.Request, key string) *http.Request {
	a, out := l.access, req.Clone(req.Context())
	place, keyed := a.placeOfKey(req.Header)
	out.Header.Del(place.Header)
	for name, value := range a.Headers {
		out.Header.Set(name, value)
	}
	for name, variable := range a.HeadersEnv {
		out.Header.Set(name, strings.TrimSpace(os.Getenv(variable)))
	}
	switch {
	case a.KeyHeader == "", strings.EqualFold(a.KeyHeader, place.Header):
	case strings.EqualFold(a.KeyHeader, "Authorization"):
		place = hostabi.WireKey{Header: a.KeyHeader, Prefix: "Bearer "}
	default:
		place = hostabi.WireKey{Header: a.KeyHeader}
	}
	if keyed {
		out.Header.Set(place.Header, place.Prefix+key)
	}
	if len(a.Query) > 0 {
		query := out.URL.Query()
		for name, value := range a.Query {
			query.Set(name, value)
		}
		out.URL.RawQuery = query.Encode()
	}
	return out
}

// placeOfKey finds which of the manifest's headers holds the key.
func (a Access) placeOfKey(header http.Header) (hostabi.WireKey, bool) {
	var places []hostabi.WireKey
	if key := a.Runner.Key; key != nil {
		places = append(places, hostabi.WireKey{Header: key.Header, Prefix: key.Prefix})
	}
	for _, wire := range a.Runner.Wires {
		places = append(places, wire.Keys...)
	}
	for _, place := range places {
		if a.Key != "" && header.Get(place.Header) == place.Prefix+a.Key {
			return place, true
		}
	}
	return hostabi.WireKey{}, false
}
