package runtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentrt/agentrt/runtime/api"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/dashboard"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/loopback"
	"github.com/agentrt/agentrt/runtime/internal/server"
)

// lastEvents is how long the streams of a run that has stopped get to catch up. The rest
// can be read from the store.
const lastEvents = 500 * time.Millisecond

// ListenOptions say where [Host.Listen] is reached.
type ListenOptions struct {
	_ growing
	// Port is on 127.0.0.1. The default is any that is free.
	Port int
	// Token is what clients must present. The default is a new random one.
	Token string
}

// A Listener serves the HTTP API and the web dashboard until it is closed.
type Listener struct {
	// URL is its origin, and Token what clients must present.
	URL, Token string

	login *dashboard.Login
	http  *loopback.Server
	cut   context.CancelFunc
	// entrance is the file of [Listener.DashboardFile].
	entrance string
}

// Listen serves the HTTP API for some org files, whether or not anything runs them.
// It answers through a [Console] for each, so it holds no store between requests.
func (h *Host) Listen(files []string, o ListenOptions) (*Listener, error) {
	var hosted []server.Hosted
	for _, file := range files {
		listing, err := h.listing(file, config.Name(file))
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(hosted, func(other server.Hosted) bool { return other.Listing.ID == listing.ID }) {
			hosted = append(hosted, server.Hosted{Listing: listing, Org: h.Console(listing.File)})
		}
	}
	l, err := listen(o, func() []server.Hosted { return hosted })
	if err == nil {
		l.entrance = filepath.Join(h.home, "dashboard-"+rand.Text()[:8]+".html")
	}
	return l, err
}

func (h *Host) listing(file, name string) (api.Org, error) {
	path, err := filepath.Abs(file)
	if err != nil {
		return api.Org{}, err
	}
	folder, err := home.For(h.home, path)
	return api.Org{ID: folder.ID, Name: name, File: path}, err
}

func listen(o ListenOptions, orgs func() []server.Hosted) (*Listener, error) {
	l := &Listener{Token: cmp.Or(o.Token, rand.Text())}
	open, cut := context.WithCancel(context.Background())
	l.login = &dashboard.Login{Token: l.Token}
	routes := dashboard.Handler(l.login, (&server.Server{Token: l.Token, Orgs: orgs}).Handler())
	var err error
	l.http, err = loopback.ServeAt(o.Port, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(open, cancel)()
		routes.ServeHTTP(w, r.WithContext(ctx))
	}))
	if err != nil {
		cut()
		return nil, fmt.Errorf("the API cannot be served: %w\n  choose another port", err)
	}
	l.URL, l.cut = l.http.URL, cut
	return l, nil
}

// DashboardLink returns a new address that opens the dashboard, logged in. It works
// once, within ten minutes.
func (l *Listener) DashboardLink() string { return l.login.Link(l.URL) }

// DashboardFile writes a page that leads to a new [Listener.DashboardLink], and returns
// its path. Start a browser with that: agents can read a link on its command line, and
// cannot read the state folder. Close removes the page.
func (l *Listener) DashboardFile() (string, error) {
	if err := os.MkdirAll(filepath.Dir(l.entrance), 0o700); err != nil {
		return "", err
	}
	page := `<!doctype html><title>agentrt</title><meta http-equiv="refresh" content="0;url=` + l.DashboardLink() + `">`
	return l.entrance, os.WriteFile(l.entrance, []byte(page), 0o600)
}

// Close cuts off the streams that are open, and stops listening.
func (l *Listener) Close() error {
	l.cut()
	_ = os.Remove(l.entrance) // there may be none, and its link has died
	return l.http.Close()
}

// finish is like Close, but gives streams a moment to reach their end.
func (l *Listener) finish() error {
	defer l.cut()
	defer time.AfterFunc(lastEvents, l.cut).Stop()
	return l.http.Close()
}
