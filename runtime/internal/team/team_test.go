package team

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
)

func TestClosingEndsTheConnectionsFromBeforeAReloadThatChangedNothing(t *testing.T) {
	closed := make(chan struct{})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			close(closed)
		}
	}
	server.Start()
	defer server.Close()

	team := New(Site{Sandboxes: &sandbox.Site{ID: t.TempDir()}}, nil)
	plan := Plan{File: &config.Org{Providers: []*config.Provider{{Name: "acme", BaseURL: server.URL}}}}
	spec, err := team.Adopt(plan, nil)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := (&http.Client{Transport: team.revision(spec.Revision).links["acme"]}).Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
	if _, err := team.Adopt(plan, nil); err != nil {
		t.Fatal(err)
	}
	if err := team.Close(); err != nil {
		t.Fatal(err)
	}
	select {
	case <-closed:
	case <-time.After(30 * time.Second): // an idle connection closes by itself after a minute
		t.Error("the connection is still open")
	}
}
