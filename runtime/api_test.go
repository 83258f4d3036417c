package runtime_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// A visitor calls a server, and holds each answer against the description that it serves.
type visitor struct {
	t          *testing.T
	url, token string
	doc        *openapi3.T
	// answered has the operations that have worked.
	answered map[string]bool
}

func newVisitor(t *testing.T, url, token string) *visitor {
	v := &visitor{t: t, url: url, token: token, answered: map[string]bool{}}
	_, _, text := v.request("GET", "/v1/openapi.json", "")
	v.doc = must(openapi3.NewLoader().LoadFromData([]byte(text)))(t)
	ok(t, v.doc.Validate(t.Context()))
	// Clients are to ignore a field that the description lacks. This test is not.
	for _, schema := range v.doc.Components.Schemas {
		if extra := &schema.Value.AdditionalProperties; extra.Has == nil {
			extra.Has = new(false)
		}
	}
	return v
}

func (v *visitor) request(method, path, body string, header ...string) (status int, media, text string) {
	v.t.Helper()
	req := must(http.NewRequestWithContext(v.t.Context(), method, v.url+path, strings.NewReader(body)))(v.t)
	req.Header.Set("Authorization", "Bearer "+v.token)
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	ok(v.t, err)
	defer resp.Body.Close()
	media, _, _ = strings.Cut(resp.Header.Get("Content-Type"), ";")
	return resp.StatusCode, media, string(must(io.ReadAll(resp.Body))(v.t))
}

var examples = strings.NewReplacer("{org}", "Team", "{run}", "last", "{role}", "lead", "{id}", "p1")

// call takes a path as the description has it.
func (v *visitor) call(want int, method, path, body string, header ...string) string {
	v.t.Helper()
	status, media, text := v.request(method, examples.Replace(path), body, header...)
	return v.check(want, method, path, body, status, media, text)
}

// begin sends a GET whose answer takes long. await checks that answer.
func (v *visitor) begin(path string) (await func()) {
	conn := must(net.Dial("tcp", strings.TrimPrefix(v.url, "http://")))(v.t)
	fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n\r\n", examples.Replace(path), conn.RemoteAddr(), v.token)
	return func() {
		defer conn.Close()
		resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
		ok(v.t, err)
		defer resp.Body.Close()
		v.check(http.StatusOK, "GET", path, "", resp.StatusCode, resp.Header.Get("Content-Type"), string(must(io.ReadAll(resp.Body))(v.t)))
	}
}

func (v *visitor) check(want int, method, path, body string, status int, media, text string) string {
	v.t.Helper()
	template, _, _ := strings.Cut(path, "?")
	operation := v.doc.Paths.Value(template).GetOperation(method)
	if status != want {
		v.t.Fatalf("%s %s: got %d, want %d: %s", method, path, status, want, text)
	}
	response := operation.Responses.Default()
	if status == http.StatusOK {
		response, v.answered[operation.OperationID] = operation.Responses.Status(status), true
		if operation.RequestBody != nil {
			v.fits(path, operation.RequestBody.Value.Content["application/json"], body)
		}
	}
	switch content := response.Value.Content[media]; {
	case content == nil:
		v.t.Errorf("%s answers with %s", path, media)
	case media == "application/json":
		v.fits(path, content, text)
	case media == "text/event-stream":
		for event := range strings.SplitSeq(text, "\n\n") {
			if _, data, _ := strings.Cut(event, "\ndata: "); strings.HasPrefix(event, "id: ") {
				v.fits(path, content, data)
			}
		}
	}
	return text
}

func (v *visitor) fits(path string, content *openapi3.MediaType, text string) {
	v.t.Helper()
	var value any
	ok(v.t, json.Unmarshal([]byte(text), &value))
	if err := content.Schema.Value.VisitJSON(value); err != nil {
		v.t.Errorf("%s: %.300s", path, err)
	}
}

// getAll calls every GET route but one.
func (v *visitor) getAll(except string) {
	v.t.Helper()
	for path, item := range v.doc.Paths.Map() {
		if item.Get != nil && !strings.HasSuffix(path, except) {
			v.call(http.StatusOK, "GET", path, "")
		}
	}
}

// serve has a service look after org files until the test ends.
func (r *rig) serve(files ...string) (*runtime.Service, <-chan api.Notice) {
	notices := make(chan api.Notice, 1000)
	service := must(r.Serve(runtime.ServeOptions{Notify: func(n api.Notice) { notices <- n }}))(r.t)
	r.t.Cleanup(func() {
		service.Kill()
		ok(r.t, service.Wait())
	})
	for _, file := range files {
		must(must(r.Load(r.t.Context(), file))(r.t).Accept())(r.t)
		ok(r.t, service.Add(file))
	}
	return service, notices
}

func awaitNotice(t *testing.T, notices <-chan api.Notice, org, kind string) api.Notice {
	t.Helper()
	for {
		if n := <-notices; n.Org == org && n.Type == kind {
			return n
		} else if n.Type == "problem" {
			t.Fatal(n.Text)
		}
	}
}

func awaitEvent(t *testing.T, client api.Client, kind string) {
	t.Helper()
	for event, err := range client.Events(t.Context(), "last", api.EventQuery{Follow: true}) {
		if ok(t, err); event.Type == kind {
			return
		}
	}
	t.Fatalf("the run stopped with no %s", kind)
}

func TestEveryRouteAnswersAsTheOpenAPIFileSays(t *testing.T) {
	r := newRig(t, `
name = "team"
schedule = "every 24h"
provider = "p"
serve p openai
tools = ["memory"]
policy.shell = "ask"
roles.lead.instructions_file = "lead.md"
roles.dev = {}
`, `
[[reply]]
heard = "[agentrt goal]"
call = [{ tool = "org_remember", content = "Tabs." }, { tool = "org_send", to = "operator", message = "Begun." }, { tool = "org_task", title = "Work", assignee = "dev" }]
[[reply]]
heard = "[task t1]"
call = [{ tool = "shell", command = "echo hello" }]
[[reply]]
heard = "hello"
`+taskDone+completes)
	ok(t, os.WriteFile(filepath.Join(r.dir, "lead.md"), []byte("Lead."), 0o600))
	service, notices := r.serve(r.file)
	v := newVisitor(t, service.URL, string(must(os.ReadFile(service.TokenFile))(t)))
	client := api.Client{URL: v.url, Org: "team", Token: v.token}
	const org = "/v1/orgs/{org}"

	contains(t, v.call(404, "GET", org+"/status", ""), `"code":"no_run"`)
	contains(t, v.call(200, "GET", "/metrics", ""), "agentrt_schedule_next_time_seconds{")
	v.call(200, "POST", org+"/runs", `{}`)
	awaitEvent(t, client, "request.opened")
	v.call(409, "POST", org+"/runs", `{}`)
	v.getAll("/watch")
	contains(t, v.call(200, "GET", "/metrics", ""), `org="team",state="running"} 1`, `role="dev",state="waiting",waiting_for="approval"} 1`)
	if orgs := must(client.Orgs(t.Context()))(t); len(orgs) != 1 || orgs[0].File != r.file ||
		len(must(client.Tasks(t.Context()))(t)) != 1 || len(must(client.Requests(t.Context()))(t)) != 1 || len(must(client.Inbox(t.Context()))(t).Pending) != 1 {
		t.Errorf("the client does not see one org, task and request: %+v", orgs)
	}

	// This one is answered when the run stops.
	watched := v.begin(org + "/roles/{role}/watch")

	v.call(200, "POST", org+"/respawn", `{"role":"lead"}`)
	v.call(200, "POST", org+"/control", `{"order":"hold"}`)
	v.call(200, "POST", org+"/messages", `{"to":"lead","text":"Hurry."}`)
	v.call(409, "POST", org+"/messages", `{"to":"nobody","text":"Hurry."}`)
	v.call(400, "POST", org+"/messages", `{"too":"lead"}`)
	v.call(400, "POST", org+"/messages", `{"to":"lead","text":"One."} {"to":"lead","text":"Two."}`)
	contains(t, fmt.Sprint(client.Watch(t.Context(), "nobody")), `no role "nobody"`)
	v.call(400, "GET", org+"/runs/{run}/events?after=soon", "")
	v.call(401, "GET", "/metrics", "", "Authorization", "")
	ok(t, os.WriteFile(filepath.Join(r.dir, "lead.md"), []byte("Lead well."), 0o600))
	contains(t, v.call(200, "POST", org+"/reload", ""), "Lead well.")
	v.call(200, "POST", org+"/control", `{"order":"release"}`)
	v.call(200, "POST", org+"/requests/{id}", `{"approve":true}`)
	awaitNotice(t, notices, "team", "ended")
	watched()

	// Between runs, the same server answers from the store.
	v.getAll("/watch")
	contains(t, v.call(409, "GET", org+"/roles/{role}/watch", ""), `"code":"not_running"`)
	contains(t, v.call(409, "POST", org+"/control", `{"order":"hold"}`), `"code":"not_running"`)
	var remembered []struct{ ID string }
	ok(t, json.Unmarshal([]byte(v.call(200, "GET", org+"/memory?query=tabs", "")), &remembered))
	v.call(200, "POST", org+"/memory/forget", fmt.Sprintf(`{"ids":[%q]}`, remembered[0].ID))
	last := must(client.Status(t.Context()))(t).Seq
	for _, stream := range []string{
		v.call(200, "GET", fmt.Sprint(org+"/runs/{run}/events?follow=true&after=", last-1), ""),
		v.call(200, "GET", org+"/runs/{run}/events?after=1", "", "Last-Event-ID", fmt.Sprint(last-1)),
	} {
		if stream = strings.TrimPrefix(stream, ":\n\n"); !strings.HasPrefix(stream, fmt.Sprintf("id: %d\n", last)) || !strings.HasSuffix(stream, "event: end\ndata: {}\n\n") {
			t.Errorf("a resumed stream is: %s", stream)
		}
	}

	for path, item := range v.doc.Paths.Map() {
		for method, operation := range item.Operations() {
			if !v.answered[operation.OperationID] {
				t.Errorf("this test lacks %s %s", method, path)
			}
		}
	}
}

func TestANameThatTwoOrgsHaveIsRefused(t *testing.T) {
	r := newRig(t, `name = "twin"`, "")
	other := filepath.Join(r.dir, "other.toml")
	ok(t, os.WriteFile(other, []byte(`name = "Twin"`), 0o600))
	listener := must(r.Listen([]string{r.file, other, r.file}, runtime.ListenOptions{}))(t)
	defer func() { ok(t, listener.Close()) }()
	client := api.Client{URL: listener.URL, Org: "twin", Token: listener.Token}
	orgs := must(client.Orgs(t.Context()))(t)
	contains(t, fmt.Sprint(client.Ping(t.Context())), "2 orgs are named", orgs[0].ID+", "+orgs[1].ID)
	client.Org = orgs[1].ID
	ok(t, client.Ping(t.Context()))
}

func TestAClientThatStopsReadingHoldsUpNeitherTheRunNorItsEnd(t *testing.T) {
	r := newRig(t, "provider = \"p\"\nserve p openai\npolicy.shell = \"ask\"\n[roles.lead]\n", `
[[reply]]
call = [{ tool = "shell", command = "true" }]
`)
	service, notices := r.serve(r.file)
	token := string(must(os.ReadFile(service.TokenFile))(t))
	client := api.Client{URL: service.URL, Org: filepath.Base(r.dir), Token: token}
	must(client.Start(t.Context(), api.Start{}))(t)
	ok(t, client.Control(t.Context(), api.Hold))

	stuck := must(net.Dial("tcp", strings.TrimPrefix(service.URL, "http://")))(t)
	defer stuck.Close()
	ok(t, stuck.(*net.TCPConn).SetReadBuffer(4096))
	fmt.Fprintf(stuck, "GET /v1/orgs/%s/runs/last/events?follow=true HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n\r\n", client.Org, stuck.RemoteAddr(), token)
	contains(t, must(bufio.NewReader(stuck).ReadString('\n'))(t), "200 OK")
	for range 12 { // more than a socket holds
		ok(t, client.Send(t.Context(), api.Message{To: "lead", Text: strings.Repeat("x", 1<<19)}))
	}
	ok(t, client.Control(t.Context(), api.Kill))
	awaitNotice(t, notices, client.Org, "paused")
	must(client.Start(t.Context(), api.Start{Fresh: true}))(t)
}
