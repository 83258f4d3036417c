package runtime_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/runtime"
	"github.com/agentrt/agentrt/runtime/api"
)

// planted are the secrets that an org names, by their variables. Each has one half
// that is like no other text, so that a part of it can be found too.
var planted = map[string]string{
	"SPARE_KEY": "sk-spare-XXfirsthalf-secondhalfYY", "NPM_TOKEN": "npm-XXfirsthalf-secondhalfYY",
}

// plantKeys leaves them in the environment, and in the workspace's .env.
func (r *rig) plantKeys() (file string) {
	for name, value := range planted {
		r.t.Setenv(name, value)
		file += name + "=" + value + "\n"
	}
	ok(r.t, os.WriteFile(filepath.Join(r.dir, ".env"), []byte(file), 0o600))
	return file
}

const namesKeys = `
policy.env = ["NPM_TOKEN", "REGION"]
providers.spare = { runner = "openai", model = "m", api_key_env = "SPARE_KEY" }
`

func holdsKey(text []byte) bool {
	return bytes.Contains(text, []byte("XXfirst")) || bytes.Contains(text, []byte("halfYY"))
}

// checkStateIsClean looks at the whole journal, and at every file as it lies on the disk.
func (r *rig) checkStateIsClean() {
	r.t.Helper()
	for event, err := range r.console.Events(r.t.Context(), "last", api.EventQuery{}) {
		ok(r.t, err)
		if line := must(event.MarshalJSON())(r.t); holdsKey(line) {
			r.t.Errorf("a key is in the event %.300s", line)
		}
	}
	ok(r.t, filepath.WalkDir(r.home, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && holdsKey(must(os.ReadFile(name))(r.t)) {
			r.t.Errorf("a key is in %s", name)
		}
		return err
	}))
}

func TestAPlantedKeyReachesNeitherTheModelNorTheStateFolder(t *testing.T) {
	t.Setenv("REGION", "the-far-north")
	r := newRig(t, pair+namesKeys+`policy.shell = "allow"
workspace.check = 'test -e checked || { touch checked; printf "%s%8175s" "$NPM_TOKEN" ""; false; }'
`, delegates+completes+`
[[reply]]
heard = "[task t1]"
say = "The model streams sk-spare-XXfirsthalf-secondhalfYY in pieces."
call = [
  { tool = "shell", command = "echo $REGION $NPM_TOKEN ${SPARE_KEY:-unset}; cat .env >&2; exit 1" },
  { tool = "shell", command = 'for ((i = 0; i < ${#NPM_TOKEN}; i++)); do printf %s "${NPM_TOKEN:i:1}"; done' },
  { tool = "shell", command = 'printf "%9985s%s%40000s%s%18990s" "" "$NPM_TOKEN" "" "$NPM_TOKEN" "" | tee long' },
  { tool = "read_file", path = "long", column = 9995 },
  { tool = "search", pattern = "secondhalf|NPM_TOKEN", glob = ".env" },
  { tool = "write_file", path = ".env", content = "NPM_TOKEN=[redacted]" },
  { tool = "org_send", to = "lead", quiet = true, message = "It is npm-XXfirsthalf-secondhalfYY" },
]
[[reply]]
after = "org_send"
call = [{ tool = "shell", command = "git push" }, { tool = "ask_human", question = "Go on?" }]
[[reply]]
matches = "Use this one|touch checked"
`+taskDone)
	file := r.plantKeys()
	r.start().await("tool.ended", "the-far-north [redacted] unset", "SPARE_KEY=[redacted]")
	r.await("tool.ended", "holds a secret")
	r.await("policy.denied", `git = \"commit\"`, "may commit")
	r.await("request.opened", "Go on?")
	ok(t, r.console.Decide(t.Context(), "p1", api.Decision{Answer: "Use this one: " + planted["SPARE_KEY"]}))
	r.finish(api.Achieved)

	r.checkStateIsClean()
	for _, call := range r.callsOf("") {
		if holdsKey(call.Body) {
			t.Fatalf("a key was sent to the model of %s", call.Role)
		}
	}
	if got := string(must(os.ReadFile(filepath.Join(r.dir, ".env")))(t)); got != file {
		t.Errorf("the file with the keys became %q", got)
	}
	ok(t, filepath.WalkDir(r.home, func(name string, entry fs.DirEntry, err error) error {
		if mode := must(entry.Info())(t).Mode(); name != r.home && mode&0o077 != 0 && goruntime.GOOS != "windows" {
			t.Errorf("%s is %s, and so not private", strings.TrimPrefix(name, r.home), mode)
		}
		return err
	}))
}

func TestEveryKindOfKeyThatAnOrgNamesIsCutOutOfItsGoalAndInstructions(t *testing.T) {
	goal := "Use these:"
	for _, name := range []string{"OPENAI_API_KEY", "SPARE_KEY", "SPARE_HEADER"} {
		t.Setenv(name, "XXfirst-"+name)
		goal += " XXfirst-" + name
	}
	goal += strings.Repeat(" XXfirst-SPARE_KEY", 500) // wherever it is clipped
	r := newRig(t, pair+`roles.dev.instructions = "Sign in with XXfirst-SPARE_KEY."
providers.spare = { runner = "openai", model = "m", api_key_env = "SPARE_KEY", headers_env = { X-Team = "SPARE_HEADER" } }`,
		delegates+completes+"[[reply]]\nheard = \"[task t1]\"\n"+taskDone)
	r.startWith(runtime.RunOptions{Task: goal}).finish(api.Achieved)
	if journal := r.journal(); holdsKey([]byte(journal)) {
		t.Errorf("a key is in the journal:\n%s", journal)
	}
	for _, call := range r.callsOf("") {
		if holdsKey(call.Body) {
			t.Errorf("a key was sent to the model of %s", call.Role)
		}
	}
}

func TestSetupAndPrechecksSeeOnlyTheirOwnKeysAndShowNone(t *testing.T) {
	const tells = `'echo "has $NPM_TOKEN and ${SPARE_KEY:-no other}"; false'`
	r := newRig(t, alone+namesKeys+"workspace.setup = "+strings.Replace(tells, "false", "false "+planted["SPARE_KEY"], 1)+"\nschedule = \"every 1s\"\nprechecks = ["+tells+"]\n", achieves)
	r.plantKeys()
	_, err := must(r.Load(t.Context(), r.file))(t).Start(t.Context(), runtime.RunOptions{})
	contains(t, fmt.Sprint(err), "has [redacted] and no other", "false [redacted]")
	_, notices := r.serve(r.file)
	contains(t, awaitNotice(t, notices, filepath.Base(r.dir), "skipped").Text, "has [redacted] and no other")
}

func TestAProgramIsGivenTheGatewayInPlaceOfItsServerAndKey(t *testing.T) {
	r := newRig(t, `roles.lead.provider = "lead"
serve lead claude , api_key_env = "SPARE_KEY", command = ["sh", "-c", "env >given; exit 1", "sh"]
`, achieves)
	r.plantKeys()
	r.start().await("agent.failed")
	given := must(os.ReadFile(filepath.Join(r.dir, "given")))(t)
	if holdsKey(given) || bytes.Contains(given, []byte(r.model.BaseURL("lead"))) || !bytes.Contains(given, []byte("_BASE_URL=http://127.0.0.1:")) {
		t.Errorf("its environment is:\n%s", given)
	}
	if left := must(os.ReadDir(r.dir))(t); len(left) != len([]string{".env", "given", "org.toml"}) {
		t.Errorf("the runner has left a file in the workspace: %v", left)
	}
}
