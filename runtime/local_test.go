package runtime_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// A smallServer stands in front of the scripted model, and has a context of so many tokens.
type smallServer struct {
	tokens int
	// cuts has it read only what fits, where it would refuse a request.
	cuts bool
	// told is its answer at path. With lazy it has that only after a call.
	path, told string
	lazy       bool

	called atomic.Bool
}

var countedInput = regexp.MustCompile(`"(prompt|total)_tokens":\d+`)

// seat gives the rig an org whose dev is on the server.
func (s *smallServer) seat(r *rig, runner, settings string) *rig {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		sent := len(body) / 4
		switch {
		case req.Method == http.MethodGet && req.URL.Path == s.path && (s.called.Load() || !s.lazy):
			fmt.Fprint(w, s.told)
		case req.Method == http.MethodGet:
			http.NotFound(w, req)
		case !s.cuts && sent+int(gjson.GetBytes(body, "max_tokens").Int()) > s.tokens:
			r.t.Errorf("a request of %d tokens, and %s for the reply, does not fit", sent, gjson.GetBytes(body, "max_tokens"))
			http.Error(w, `{"message":"That is over this model's maximum context length."}`, http.StatusBadRequest)
		default:
			s.called.Store(true)
			resp, err := http.Post(r.model.BaseURL("dev")+req.URL.Path, "application/json", bytes.NewReader(body))
			if err != nil {
				return // the test is over
			}
			defer resp.Body.Close()
			reply, _ := io.ReadAll(resp.Body)
			if sent > s.tokens {
				reply = countedInput.ReplaceAll(reply, fmt.Appendf(nil, `"${1}_tokens":%d`, s.tokens))
			}
			w.Header().Set("Content-Type", resp.Header.Get("Content-Type"))
			_, _ = w.Write(reply)
		}
	}))
	r.t.Cleanup(server.Close)
	base := server.URL + map[string]string{"openai": "/v1"}[runner]
	r.write(fmt.Sprintf(`
serve lead openai
providers.dev = { runner = %q, base_url = %q, model = "small" %s }
roles.lead.provider = "lead"
roles.dev.provider = "dev"
`, runner, base, settings))
	return r
}

// sizings returns the context.sized events of dev.
func (r *rig) sizings() (lines []string) {
	for line := range strings.Lines(r.journal()) {
		if strings.Contains(line, `"type":"context.sized","role":"dev"`) {
			lines = append(lines, line)
		}
	}
	return lines
}

// newReading has a dev that reads a book to its end, with long remarks on each piece.
func newReading(t *testing.T, lines int) *rig {
	r := newRig(t, "", delegates+completes+`
[[reply]]
heard = ["THE END", "Write a summary"]
say = "I have come to THE END."
[[reply]]
heard = "THE END"
`+taskDone+`
[[reply]]
matches = '(?s)offset=(\d+).*Write a summary'
say = "I will go on with offset=$1."
[[reply]]
matches = 'go on with offset=(\d+)'
say = "`+strings.Repeat("A remark on the text. ", 80)+`"
call = [{ tool = "read_file", path = "book", offset = "$1" }]
[[reply]]
heard = "[task t1]"
call = [{ tool = "read_file", path = "book" }]
`)
	var book strings.Builder
	for i := range lines {
		fmt.Fprintf(&book, "Line %d of the book, which has more to say than a context holds.\n", i)
	}
	ok(t, os.WriteFile(filepath.Join(r.dir, "book"), []byte(book.String()+"THE END\n"), 0o600))
	return r
}

func TestALongTaskIsFinishedWithinATrueContextOf8000Tokens(t *testing.T) {
	server := &smallServer{tokens: 8000, path: "/v1/models", told: `{"data":[{"id":"large","max_model_len":99000},{"id":"small","max_model_len":8000}]}`}
	const lines = 900
	r := server.seat(newReading(t, lines), "openai", "").start()
	r.finish(api.Achieved)
	if sized := r.sizings(); len(sized) != 1 || !strings.HasSuffix(sized[0], `"tokens":8000,"max_output":2000,"basis":"server"}`+"\n") {
		t.Errorf("the context was sized as %q", sized)
	}
	contains(t, r.journal(), "conversation.trimmed", "its context was nearly full")
	heard := r.heardBy("dev")
	for i := range lines {
		if !strings.Contains(heard, fmt.Sprintf("Line %d of", i)) {
			t.Fatalf("the model never saw line %d", i)
		}
	}
}

func TestAServerThatCutsPromptsIsReportedWithTheFix(t *testing.T) {
	r := (&smallServer{tokens: 4096, cuts: true}).seat(newReading(t, 500), "openai", "").start()
	contains(t, r.await("context.sized", `"role":"dev"`), "is not known, so 32768 tokens are assumed", "set context_window for provider dev")
	contains(t, r.await("context.sized", `"role":"dev"`), "has cut a prompt short", "and read 4096", "OLLAMA_CONTEXT_LENGTH=", "context_window")
	r.finish(api.Achieved)
	if sized := r.sizings(); len(sized) != 2 {
		t.Errorf("each warning should come once: %q", sized)
	}
	calls := r.callsOf("dev")
	if last := len(calls[len(calls)-1].Body) / 4; last > 4096 {
		t.Errorf("the last request still had %d tokens", last)
	}
}

func TestAServerTellsItsContext(t *testing.T) {
	for name, c := range map[string]struct {
		server           *smallServer
		runner, settings string
		want             []string
	}{
		"once the model is loaded": {
			&smallServer{tokens: 4096, cuts: true, lazy: true, path: "/api/ps", told: `{"models":[{"name":"small:latest","context_length":4096}]}`},
			"openai", "", []string{"Ollama gives model small a context of only 4096 tokens", `(Ollama: OLLAMA_CONTEXT_LENGTH=32768 ollama serve)"`},
		},
		"to either runner, and a cap in the file holds": {
			&smallServer{tokens: 16_384, path: "/props", told: `{"default_generation_settings":{"n_ctx":16384}}`},
			"anthropic", ", max_output = 6000", []string{`"tokens":16384,"max_output":6000,"basis":"server"}`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := c.server.seat(newRig(t, "", delegates+completes+"[[reply]]\nheard = \"[task t1]\"\n"+taskDone), c.runner, c.settings).start()
			contains(t, r.await("context.sized", `"role":"dev"`), c.want...)
			r.finish(api.Achieved)
		})
	}
}

func TestASmallModelsMistakesAreMendedExplainedAndStopped(t *testing.T) {
	r := newRig(t, `
serve lead anthropic
serve dev openai
serve qa openai , options.api = "responses"
roles.lead.provider = "lead"
roles.dev.provider = "dev"
roles.qa.provider = "qa"
`, `
[[reply]]
heard = "[agentrt goal]"
say = '<tool_call>{"name": "org_send", "arguments": {"to": "qa", "message": "Begin."}}</tool_call>'
[[reply]]
role = "qa"
heard = "Begin."
say = '{"name": "org_send", "parameters": {"to": "dev", "message": "Write it."}}'
[[reply]]
role = "dev"
heard = "Write it."
say = "<function=write_file>\n<parameter=path>\nnote\n</parameter>\n<parameter=content>\nHello\n</parameter>\n</function>"
[[reply]]
after = "write_file"
call = [{ tool = "org_send", to = "lead" }]
[[reply]]
role = "dev"
heard = "The arguments of org_send must fit this schema: {"
call = [{ tool = "read_file", args = '{"path": note' }]
[[reply]]
role = "dev"
heard = "The arguments of read_file must fit this schema: {"
call = [{ tool = "read_file", args = '{"path": note' }]
[[reply]]
heard = "the same call to read_file failed 5 times"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Told." }]
`).start()
	contains(t, r.await("turn.stuck"), `"role":"dev"`, "one complete JSON object")
	r.finish(api.Achieved)
	if note := must(os.ReadFile(filepath.Join(r.dir, "note")))(t); string(note) != "Hello" {
		t.Errorf("the note has %q", note)
	}
	contains(t, r.heardBy("dev"), "This same call has now failed 3 times")
	if calls := len(r.callsOf("dev")); calls != 2+5 {
		t.Errorf("dev made %d calls", calls)
	}
}

func TestAProviderHasItsOwnSlotsAndStall(t *testing.T) {
	r := newRig(t, `
serve lead openai
serve local openai , max_concurrent = 1, stall = "300ms"
provider = "local"
roles.lead.provider = "lead"
roles.a = {}
roles.b = {}
`, `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_plan_graph", tasks = [{ name = "a", title = "Hang", assignee = "a" }, { name = "b", title = "Hang", assignee = "b" }] }]
[[reply]]
role = "local"
delay = "1h"
`).start()
	r.await("agent.waiting", `"role":"b"`, `"provider":"local"`)
	contains(t, r.await("agent.failed"), `"role":"a"`, "no progress for 300ms")
	r.await("agent.started", `"role":"b"`)
}

func TestARoleOnAWorkerHasItsTrialCallOnTheHost(t *testing.T) {
	r := newRig(t, `
serve lead openai
serve dev anthropic
workspace.mode = "worktree"
cluster.nats = "nats://127.0.0.1:1"
roles.lead.provider = "lead"
roles.dev = { provider = "dev", worker = "big" }
`, `
[[reply]]
call = [{ tool = "ping" }]
`)
	checkup := must(must(r.Load(t.Context(), r.file))(t).Checkup(t.Context(), runtime.CheckupOptions{Call: true}))(t)
	check := checkup.Providers[slices.IndexFunc(checkup.Providers, func(p runtime.ProviderCheck) bool { return p.Name == "dev" })]
	if calls := r.callsOf("dev"); check.Call == nil || !check.Call.OK || len(calls) != 1 || len(calls[0].Tools) != 1 {
		t.Errorf("after %d model calls the check is %+v, with the problems %v", len(calls), check.Call, check.Problems)
	}
}
