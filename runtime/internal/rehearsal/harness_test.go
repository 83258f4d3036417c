package rehearsal_test

import (
	"context"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A stage is a running server and the calls that it has seen.
type stage struct {
	*rehearsal.Server
	t              *testing.T
	started, ended chan rehearsal.Call
}

func start(t *testing.T, text string) *stage {
	t.Helper()
	script, err := rehearsal.Parse("script.toml", []byte(text))
	must(t, err)
	s := &stage{t: t, started: make(chan rehearsal.Call, 100), ended: make(chan rehearsal.Call, 100)}
	s.Server, err = rehearsal.Start(script,
		rehearsal.ObserveStart(func(c rehearsal.Call) { s.started <- c }),
		rehearsal.Observe(func(c rehearsal.Call) { s.ended <- c }))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func (s *stage) send(ctx context.Context, role, path, body string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.BaseURL(role)+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	return http.DefaultClient.Do(req)
}

// post makes a call as dev, and returns the body of the answer and the server's
// record of the call.
func (s *stage) post(path, body string) (string, rehearsal.Call) {
	s.t.Helper()
	return s.postAs("dev", path, body)
}

func (s *stage) postAs(role, path, body string) (string, rehearsal.Call) {
	s.t.Helper()
	resp, err := s.send(s.t.Context(), role, path, body)
	must(s.t, err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	must(s.t, err)
	call := <-s.ended
	equal(s.t, "observed status", call.Status, resp.StatusCode)
	return string(answer), call
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("missing %q in:\n%s", want, got)
	}
}
