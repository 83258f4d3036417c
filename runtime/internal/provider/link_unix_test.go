//go:build unix

package provider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
)

// linked returns a link to a server, and how a runner that keeps its key in X-Key calls it.
func linked(t *testing.T, c config.Connection, serve http.HandlerFunc) (_ *Link, server string, post func(url string) string) {
	web := httptest.NewServer(serve)
	t.Cleanup(web.Close)
	p := &config.Provider{Name: "acme", BaseURL: web.URL, Connection: c, Runner: hostabi.Runner{Key: &hostabi.Key{Header: "X-Key"}}}
	if len(c.KeyCommand) == 0 {
		t.Setenv("LINK_KEY", "1")
		p.APIKeyEnv = "LINK_KEY"
	}
	access, file := Resolve(p), &config.Org{File: filepath.Join(t.TempDir(), "org.toml")}
	link := access.Link(web.Client().Transport, NewKeyCommand(file, p, nil, nil), nil)
	t.Cleanup(link.Close)
	return link, web.URL, func(url string) string {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader("prompt"))
		req.Header.Set("X-Key", access.Key)
		req.Header.Set("X-Version", "1")
		resp, err := link.RoundTrip(req)
		if err != nil {
			return err.Error()
		}
		defer resp.Body.Close()
		body, _ := io.ReadAll(resp.Body)
		return string(body)
	}
}

func TestOnlyTheProvidersOwnServerGetsItsHeadersAndQuery(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s|%s|%s|%s", r.Header.Get("X-Key"), r.Header.Get("Authorization"), r.Header.Get("X-Version"), r.URL.RawQuery)
	}
	_, server, post := linked(t, config.Connection{
		KeyHeader: "authorization", Headers: map[string]string{"x-version": "2"}, Query: map[string]string{"v": "a&b"},
	}, echo)
	other := httptest.NewServer(http.HandlerFunc(echo))
	defer other.Close()
	for url, want := range map[string]string{server: "|Bearer 1|2|beta=true&v=a%26b", other.URL: "1||1|beta=true&v=0"} {
		if got := post(url + "/?beta=true&v=0"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAProxyThatWantsALoginIsNamedAlsoWithoutTLS(t *testing.T) {
	link, server, post := linked(t, config.Connection{}, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusProxyAuthRequired)
	})
	post(server)
	if hint := link.Explain(hostabi.Fail{Hint: "check the model"}).Hint; !strings.Contains(hint, "user and password") {
		t.Errorf("the hint is %q", hint)
	}
}

func TestRequestsThatAreRefusedTogetherFetchOneKey(t *testing.T) {
	const requests = 8
	var refused, done sync.WaitGroup
	refused.Add(requests)
	counts := config.Connection{KeyCommand: []string{"sh", "-c", `echo >> runs; echo "a-long-token-$(($(wc -l < runs)))"`}}
	link, server, post := linked(t, counts, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") == "a-long-token-1" {
			refused.Done()
			refused.Wait()
			w.WriteHeader(http.StatusUnauthorized)
		}
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", body, r.Header.Get("X-Key"))
	})
	for range requests {
		done.Go(func() {
			if got := post(server); got != "prompt a-long-token-2" {
				t.Errorf("the server got %q", got)
			}
		})
	}
	done.Wait()
	if got := link.Secrets().String("a-long-token-1 a-long-token-2"); strings.Contains(got, "token") {
		t.Errorf("a reply could repeat %s", got)
	}
}

func TestAKeyCommandOutlastsTheRequestThatBeganIt(t *testing.T) {
	prompt := filepath.Join(t.TempDir(), "prompt")
	if err := syscall.Mkfifo(prompt, 0o600); err != nil {
		t.Fatal(err)
	}
	link, server, post := linked(t, config.Connection{KeyCommand: []string{"cat", prompt}}, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Header.Get("X-Key"))
	})
	gone, giveUp := context.WithCancel(t.Context())
	giveUp()
	req, _ := http.NewRequestWithContext(gone, http.MethodGet, server, nil)
	if _, err := link.RoundTrip(req); !errors.Is(err, context.Canceled) { //nolint:bodyclose // There is no response.
		t.Fatal(err)
	}
	if err := os.WriteFile(prompt, []byte("signed-in"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := post(server); got != "signed-in" {
		t.Errorf("the server got %q", got)
	}
}

func TestAKeyCommandSeesNoOtherKeyAndItsFailureShowsNone(t *testing.T) {
	t.Setenv("STRAY_KEY", "stray")
	fails := config.Connection{KeyCommand: []string{"sh", "-c", `echo a-long-token-1; echo "${STRAY_KEY:-alone} with a-long-token-1" >&2; exit 1`}}
	_, server, post := linked(t, fails, func(http.ResponseWriter, *http.Request) {})
	if got := post(server); !strings.HasSuffix(got, "alone with "+hostabi.Redacted) {
		t.Errorf("it fails with %q", got)
	}
}
