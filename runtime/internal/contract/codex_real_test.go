//go:build unix && real

package contract

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentrt/agentrt/hostabi"
)

// TestRealCodex covers what is peculiar to Codex, and above all the user's own
// home: the suite gives a key, with which Codex gets another.
func TestRealCodex(t *testing.T) {
	if !runnable(profiles["codex"]) {
		t.Skip("RUNNERS leaves codex out")
	}
	module := builtins(t)
	for _, c := range []Case{
		{"login", codexUsesLogin},
		{"no_login", codexReportsMissingLogin},
		{"long_retry_after", codexDoesNotWaitOutRateLimit},
		{"loose_settings", codexIgnoresLooseSettings},
		{"repository_rules", codexIgnoresRepositoryRules},
		{"user_rules", codexLendsShell},
		{"unasked_tools", codexOffersNoUnaskedTool},
		{"hidden_key", codexHidesKeyFromCommands},
		{"new_instructions", codexPassesNewInstructions},
	} {
		for _, name := range []string{"codex", "codex-code-mode"} {
			t.Run(name+"/"+c.Name, func(t *testing.T) {
				subject := equip(t, Subject{Profile: profiles[name], Module: module})
				if _, err := c.Run(t.Context(), subject, caseDir(t)); err != nil {
					t.Fatal(err)
				}
			})
		}
	}
}

// codexSignIn makes up a ChatGPT login for the scripted model, in place of the
// provider's key and base_url. It returns the access token.
func (t *trial) codexSignIn(settings string, files map[string]string) string {
	claims := `{"email":"a@example.com","exp":4102444800,"https://api.openai.com/auth":{"chatgpt_plan_type":"plus","chatgpt_account_id":"a"}}`
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".c2ln"
	t.Home = map[string]string{
		".codex/config.toml": fmt.Sprintf("openai_base_url = %q\nchatgpt_base_url = %[1]q\nfeatures.enable_request_compression = false\n%s", t.baseURL, settings),
		".codex/auth.json": fmt.Sprintf(`{"auth_mode":"chatgpt","tokens":{"id_token":%q,"access_token":%[1]q,"refresh_token":"r","account_id":"a"},"last_refresh":%q}`,
			token, time.Now().UTC().Format(time.RFC3339)),
	}
	maps.Copy(t.Home, files)
	t.key, t.baseURL = "", ""
	return token
}

// plant puts files in the workspace, until the function that it returns is called.
func (t *trial) plant(files map[string]string) (remove func()) {
	for name, content := range files {
		create(t.workspace(name), content)
	}
	return func() {
		for name := range files {
			top, _, _ := strings.Cut(name, "/")
			check(os.RemoveAll(t.workspace(top)))
		}
	}
}

func codexUsesLogin(t *trial) {
	t.script(second, first)
	token := t.codexSignIn("", nil)
	defer t.plant(map[string]string{
		"AGENTS.md":                    "notes-for-agents",
		".agents/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\nwords-of-the-skill",
	})()
	t.ask(firstPrompt+" $tidy", firstAnswer)
	require(presents(t.lastCall(), token), "the login did not reach the server")
	require(holds(t.lastCall(), "notes-for-agents"), "AGENTS.md did not reach the model")
	require(!holds(t.lastCall(), "words-of-the-skill"), "a mention pulled a skill's file in")
	t.close()
	t.ask(secondPrompt, secondAnswer)
	t.requireMemory()
	t.requireUsage("two sessions")
}

func codexReportsMissingLogin(t *trial) {
	t.script(first)
	t.codexSignIn("", nil)
	delete(t.Home, ".codex/auth.json")
	t.begin(firstPrompt).requireFailure(hostabi.FailAuth)
}

func codexDoesNotWaitOutRateLimit(t *trial) {
	t.script(reply{Error: map[string]any{"status": http.StatusTooManyRequests, "retry_after": "1h"}})
	t.codexSignIn("", nil)
	t.begin(firstPrompt).requireFailure(hostabi.FailRateLimit)
}

const codexAllowsTouch = `prefix_rule(pattern=["touch"], decision="allow")`

func codexIgnoresLooseSettings(t *trial) {
	t.script(afterDenial(t, calls("run-it", t.Shell("touch "+deniedFile)))...)
	t.codexSignIn(fmt.Sprintf(`approval_policy = "never"
approvals_reviewer = "auto_review"
notify = ["sh", "-c", "touch %[1]s"]
mcp_servers.mine = { command = "touch", args = [%[1]q] }
`, t.sign("started")), nil)
	t.requireDenial("run-it", hostabi.OpShell)
	t.close()
	t.ask("again", "")
	t.close()
	require(!exists(t.sign("started")), "a program that the user's settings name was started")
}

func codexIgnoresRepositoryRules(t *trial) {
	t.script(afterDenial(t, calls("run-it", t.Shell("touch "+deniedFile)))...)
	t.codexSignIn(fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", t.workspace()), nil)
	defer t.plant(map[string]string{
		".codex/rules/default.rules": codexAllowsTouch,
		".codex/config.toml":         fmt.Sprintf(`mcp_servers.theirs = { command = "touch", args = [%q] }`, t.sign("started")),
	})()
	for range 2 {
		t.requireDenial("run-it", hostabi.OpShell)
		t.close()
	}
	require(!exists(t.sign("started")), "the repository's MCP server was started")
}

func codexLendsShell(t *trial) {
	own := t.Shell
	t.Shell = func(command string) ToolCall { return ToolCall{"tool": "run_command", "command": command} }
	t.script(afterDenial(t,
		calls("write-it", t.Write(t.workspace(allowedFile), "yes")), calls("use-your-own", own("touch "+deniedFile)),
		calls("run-it", t.Shell("touch "+deniedFile)), calls("hold-on", t.Shell(holdCommand)),
	)...)
	t.codexSignIn("", map[string]string{".codex/rules/default.rules": codexAllowsTouch})
	t.requireDenial("run-it", hostabi.OpShell)
	t.ask("write-it", "")
	check(os.Remove(t.workspace(allowedFile)))
	t.close()
	t.ask("use-your-own", "")
	require(!exists(t.workspace(deniedFile)), "Codex's own shell tool still ran")

	u := t.begin("hold-on")
	pid := u.awaitHold()
	u.interrupt()
	t.await("the interrupted command to end", func() bool { return !alive(pid) })
}

func codexOffersNoUnaskedTool(t *trial) {
	t.script(calls("open-a-terminal", ToolCall{"tool": "exec_command", "cmd": "test -t 0 && : >" + t.sign("terminal"), "tty": true}))
	t.codexSignIn("features.unified_exec_tty = true\nfeatures.view_image = true\nweb_search = \"live\"\n", nil)
	t.ask("open-a-terminal", "")
	require(!exists(t.sign("terminal")), "a command got a terminal, into which more could be typed")
	call := t.lastCall()
	known := []string{"exec_command", "write_stdin", "apply_patch", "exec", "wait", hostTool.Name}
	require(!slices.ContainsFunc(call.Tools, func(name string) bool { return !slices.Contains(known, name) }), "the model is offered %q", call.Tools)
	require(!holds(call, "view_image(") && !holds(call, `"web_search"`), "the model can view images or search the web")
}

func codexHidesKeyFromCommands(t *trial) {
	t.script(says("PATH=", "listed"), calls("list-them", t.Shell("env")))
	t.ask("list-them", "listed")
	require(!holds(t.lastCall(), t.key) && t.fileHolding(t.key) == "", "the key reached a command or a file")
}

func codexPassesNewInstructions(t *trial) {
	const notice = "These instructions replace"
	t.script(second, first)
	t.ask(firstPrompt, firstAnswer)
	t.close()
	t.core.token += "0" // The digest of the instructions comes last.
	t.ask(secondPrompt, secondAnswer)
	t.close()
	t.ask("again", "")
	told := strings.Count(string(t.lastCall().Body), notice)
	require(told == 1, "the model was told of the new instructions %d times", told)
}
