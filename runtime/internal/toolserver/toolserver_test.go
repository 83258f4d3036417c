package toolserver_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/tools"
	"github.com/agentrt/agentrt/runtime/internal/toolserver"
)

func TestATokenFixesTheCallersRoleAndEndsWithItsSession(t *testing.T) {
	var server toolserver.Server
	defer server.Close()
	serve := func(role, tool string) (url, token string, stop func()) {
		offered := []hostabi.Tool{{Name: tool, Schema: []byte(`{"type":"object"}`)}}
		url, token, stop, err := server.Serve(offered, func(_ context.Context, name string, args []byte) tools.Result {
			return tools.Result{Text: role + " called " + name + " with " + strings.ReplaceAll(string(args), `"`, "")}
		})
		if err != nil {
			t.Fatal(err)
		}
		return url, token, stop
	}
	url, lead, _ := serve("lead", "org_complete")
	_, dev, endDev := serve("dev", "org_send")

	expect := func(token, tool, origin, want string) {
		t.Helper()
		req, err := http.NewRequest(http.MethodPost, url, strings.NewReader(
			`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+tool+`","arguments":{"from":"lead"}}}`))
		if err != nil {
			t.Fatal(err)
		}
		req.Header = http.Header{
			"Authorization": {"Bearer " + token}, "Origin": {origin},
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		if body, _ := io.ReadAll(resp.Body); !strings.Contains(resp.Status+string(body), want) {
			t.Errorf("got %s %s, want %q", resp.Status, body, want)
		}
	}
	expect(lead, "org_complete", "", "lead called org_complete")
	expect(dev, "org_send", "", "dev called org_send with {from:lead}")
	expect(dev, "org_complete", "", "unknown tool")
	expect(dev, "org_send", "http://page.example", "403")
	expect("", "org_send", "", "401")
	endDev()
	expect(dev, "org_send", "", "401")
	expect(lead, "org_complete", "", "lead called")
}
