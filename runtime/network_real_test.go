//go:build real && unix

package runtime_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// The lead's calls go through the gateway. The judge is pointed at a cloud by its
// variables, so its own process has to find the proxy and trust the authority. It ignores
// its base_url, and is charged all the same.
func TestRealClaudeCodeAndAnAPIRoleOutliveTheirTokensBehindAProxy(t *testing.T) {
	needs(t, "claude")
	local := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(local.Close)
	c := newCompany(t, delegates+`
[[reply]]
heard = "[task t1]"
call = [
  { tool = "shell", command = "curl -sS https://corp.test/curl `+local.URL+`" },
  { tool = "shell", command = "node -e 'fetch(`+"`https://corp.test/node`"+`)'" },
  { tool = "shell", command = '''python3 -c 'import urllib.request as r; r.urlopen("https://corp.test/python")' ''' },
  { tool = "shell", command = "GOFLAGS= GOPROXY=https://corp.test/go go list -m -versions corp.test/m" },
]
[[reply]]
after = "shell"
`+taskDone+`
[[reply]]
heard = "task t1 done"
call = [{ tool = "Bash", command = '''curl -sS https://corp.test/bash; echo "lead has ${ANTHROPIC_FOUNDRY_API_KEY:-no cloud}" ''' }]
[[reply]]
heard = "lead has no cloud"
call = [{ tool = "org_task", title = "Judge", assignee = "judge" }]
[[reply]]
heard = "[task t2]"
call = [{ tool = "org_task_done", task = "t2", result = "Good." }]
[[reply]]
heard = "task t2 done"
call = [{ tool = "org_complete", outcome = "achieved", summary = "Done." }]
`)
	const cloudKey = "cloud-XXfirsthalf-4"
	t.Setenv("ANTHROPIC_FOUNDRY_API_KEY", cloudKey)
	cloud := c.modelFor("judge")
	c.mux.HandleFunc("/judge/", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.Header.Get("X-Api-Key")+r.Header.Get("Api-Key") != cloudKey {
			t.Errorf("the cloud got %s with the headers %v", r.URL, r.Header)
		}
		cloud.ServeHTTP(w, r)
	})
	c.mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "v1.0.0") })
	c.write(trustsCompany + c.gateway("lead", "claude", "claude-sonnet-4-6") + c.gateway("dev", "openai", "test") + `
[providers.judge]
runner = "claude"
model = "claude-sonnet-4-6"
api_key_env = "DUMMY_KEY"
base_url = "https://corp.test/unused"
env = { CLAUDE_CODE_USE_FOUNDRY = "1", ANTHROPIC_FOUNDRY_BASE_URL = "https://corp.test/judge" }
env_from = ["ANTHROPIC_FOUNDRY_API_KEY"]
[roles.judge]
provider = "judge"
`)
	if checkup := must(must(c.Load(t.Context(), c.file))(t).Checkup(t.Context(), runtime.CheckupOptions{}))(t); !checkup.OK() {
		t.Errorf("doctor finds %+v", checkup.Providers)
	}
	c.start().await("agent.logged", `"role":"judge"`, "without the gateway")
	status := c.finish(api.Achieved)
	c.checkTokens(status)
	for _, role := range status.Roles {
		if role.Generation != 1 {
			t.Errorf("%s was restarted", role.ID)
		}
	}
	c.checkVisits("/curl", "/node", "/python", "/go/corp.test/m/@v/list", "/bash")
	c.checkKeyRanTwice("lead")
	c.checkKeyRanTwice("dev")
	c.checkStateIsClean()
}
