package codex

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

// Before a thread starts, the server is asked what the user and the repository
// have set up. Some of that would get round the policy, and can be switched off
// only by name.

// unwanted notifications are bulky, and tell the host nothing new.
var unwanted = []string{
	"rawResponseItem/completed", "thread/started", "thread/status/changed", "turn/diff/updated",
	"item/commandExecution/outputDelta", "item/fileChange/outputDelta",
}

func (s *session) initialize() {
	s.must("initialize", sdk.Object{
		"clientInfo":   sdk.Object{"name": "agentrt", "version": "1"},
		"capabilities": sdk.Object{"experimentalApi": true, "optOutNotificationMethods": unwanted},
	}, func(gjson.Result) {
		s.server.notify("initialized")
		s.checkLogin()
	})
}

// checkLogin goes on after an error, which means that there is a login and its
// server did not answer. The first model call then says more.
func (s *session) checkLogin() {
	s.server.call("account/read", sdk.Object{}, func(r response) {
		if r.result.Get("requiresOpenaiAuth").Bool() && !r.result.Get("account").IsObject() {
			s.host.Do(hostabi.Fail{Class: hostabi.FailAuth, Message: "codex is not signed in", Hint: loginHint})
			return
		}
		s.surveySkills()
	})
}

// surveySkills disables each skill, since "$name" in a prompt would pull its
// file into the conversation.
func (s *session) surveySkills() {
	s.must("skills/list", sdk.Object{}, func(result gjson.Result) {
		disabled := []sdk.Object{}
		for _, path := range result.Get("data.0.skills.#.path").Array() {
			disabled = append(disabled, sdk.Object{"path": path.Str, "enabled": false})
		}
		s.thread.settings = sdk.Object{"skills.config": disabled}
		s.surveySettings()
	})
}

// surveySettings disables each MCP server, and distrusts each folder whose
// ".codex" is in force. It leaves other folders alone, because Codex also
// ignores the AGENTS.md of one that is distrusted.
func (s *session) surveySettings() {
	s.must("config/read", sdk.Object{"cwd": s.open.Workspace, "includeLayers": true}, func(result gjson.Result) {
		servers, projects := sdk.Object{}, sdk.Object{}
		var ruleFolders []string
		for _, layer := range result.Get("layers").Array() {
			switch source := layer.Get("name"); {
			case layer.Get("disabledReason").Str != "":
			case source.Get("type").Str == "project":
				projects[s.parent(source.Get("dotCodexFolder").Str)] = sdk.Object{"trust_level": "untrusted"}
			default:
				for name := range layer.Get("config.mcp_servers").Map() {
					servers[name] = sdk.Object{"enabled": false}
				}
				if kind := source.Get("type").Str; kind == "user" || kind == "system" {
					ruleFolders = append(ruleFolders, s.parent(source.Get("file").Str)+"/rules")
				}
			}
		}
		s.thread.settings["mcp_servers"], s.thread.settings["projects"] = servers, projects
		s.surveyRules(ruleFolders)
	})
}

// surveyRules looks for command rules. Codex runs what one of them allows
// without asking, and its app server cannot be told to ignore them, so its shell
// tool must then make way for the runner's.
func (s *session) surveyRules(folders []string) {
	if len(folders) == 0 {
		s.openThread()
		return
	}
	s.server.call("fs/readDirectory", sdk.Object{"path": folders[0]}, func(r response) {
		isRules := func(name gjson.Result) bool { return strings.HasSuffix(name.Str, ".rules") }
		absent := strings.HasSuffix(r.problem(), "(os error 2)") || strings.HasSuffix(r.problem(), "(os error 3)")
		if absent || !r.failed() && !slices.ContainsFunc(r.result.Get("entries.#.fileName").Array(), isRules) {
			s.surveyRules(folders[1:])
			return
		}
		s.log("the rules in " + folders[0] + " could allow commands past the policy, so the agent gets " + shellTool + " in place of Codex's own shell tool")
		s.thread.settings["features.shell_tool"] = false
		s.thread.lendsShell = true
		s.openThread()
	})
}

// parent is the folder of a path on the system where Codex runs.
func (s *session) parent(path string) string {
	separators := "/"
	if s.open.OS == "windows" {
		separators = `/\`
	}
	return path[:max(strings.LastIndexAny(path, separators), min(len(path), 1))]
}
