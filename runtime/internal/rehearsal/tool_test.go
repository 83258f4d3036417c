package rehearsal_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestOneScriptServesEveryWayOfNamingATool(t *testing.T) {
	functions := func(names ...string) string {
		return `{"type":"function","name":"` + strings.Join(names, `"},{"type":"function","name":"`) + `"}`
	}
	namespace := func(tools string) string { return `{"type":"namespace","name":"org","tools":[` + tools + `]}` }
	const exec = `{"type":"custom","name":"exec","description":"declare const tools: { mcp__org__org_send(args: {}): Promise<unknown> }"}`

	for _, c := range []struct{ name, bare, offered, want string }{
		{"exact first", "org_send", functions("mcp__org__org_send", "org_send"), `org_send {"to":"qa"}`},
		{"Claude Code", "org_send", functions("Bash", "mcp__org__org_send"), `mcp__org__org_send {"to":"qa"}`},
		{"OpenCode", "org_send", functions("org_org_send"), `org_org_send {"to":"qa"}`},
		{"Gemini", "org_send", functions("mcp_org_org_send"), `mcp_org_org_send {"to":"qa"}`},
		{"Copilot", "org_send", functions("org-org_send"), `org-org_send {"to":"qa"}`},
		{"Grok", "org_send", functions("use_tool"), `use_tool {"tool_input":{"to":"qa"},"tool_name":"org__org_send"}`},
		{"Grok, another server", "jira__find", functions("use_tool"), `use_tool {"tool_input":{"to":"qa"},"tool_name":"jira__find"}`},
		{"namespace", "org_send", exec + "," + namespace(functions("org_send")), `org org_send {"to":"qa"}`},
		{"code mode", "org_send", exec, `exec text(await tools.mcp__org__org_send({"to":"qa"}))`},
		{"free text", "apply_patch", `{"type":"custom","name":"apply_patch"}`, `apply_patch qa`},
		{"not the end of another name", "search", functions("knowledge_search", "mcp__org__knowledge_search"), `search {"to":"qa"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := start(t, fmt.Sprintf(`reply = [{ after = %[1]q }, { call = [{ tool = %[1]q, to = "qa" }] }]`, c.bare))
			opening := `{"input":[{"type":"additional_tools","tools":[` + c.offered + `]},{"role":"user","content":"hi"}`
			body, _ := s.post("/responses", opening+`]}`)
			item := gjson.Get(body, "output.0")
			got := fmt.Sprint(item.Get("namespace").Str, " ", item.Get("name").Str, " ", item.Get("arguments").Str, item.Get("input").Str)
			equal(t, "call", strings.TrimSpace(got), c.want)

			result := fmt.Sprintf(`{"type":"%s_output","call_id":%s,"output":"ok"}`, item.Get("type").Str, item.Get("call_id").Raw)
			_, call := s.post("/responses", opening+","+item.Raw+","+result+`]}`)
			equal(t, "the rule after it", call.Rule, 1)
		})
	}
}
