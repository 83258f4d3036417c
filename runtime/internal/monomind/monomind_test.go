package monomind_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/internal/preset"
	"github.com/agentrt/agentrt/runtime/internal/builtin"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/monomind"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
	"github.com/agentrt/agentrt/runtime/internal/wasm/wasmtest"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func ok(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func builtinRunners(t testing.TB) []hostabi.Runner {
	host := wasm.NewHost(wasmtest.CacheDir(t))
	defer host.Close()
	manifest, err := host.Module(wasm.Source{Name: "builtin", Digest: builtin.Digest(), Bytes: builtin.Module}).Manifest(t.Context())
	ok(t, err)
	return manifest.Runners
}

// Each archive has some files, of which the first is imported. Its last file is what
// that gives: the notes, and the org file.
func TestImports(t *testing.T) {
	runners := builtinRunners(t)
	paths, err := filepath.Glob("testdata/*.txtar")
	ok(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			path, err := filepath.Abs(path)
			ok(t, err)
			archive, err := txtar.ParseFile(path)
			ok(t, err)
			t.Chdir(t.TempDir())
			ok(t, txtar.Write(archive, "."))

			text, notes, err := monomind.Import(archive.Files[0].Name, preset.Monomind(), runners)
			got := notes.Error() + "\n\n" + text
			if err != nil {
				got = "refused: " + err.Error() + "\n"
			}
			if want := &archive.Files[len(archive.Files)-1].Data; *update {
				*want = []byte(got)
				ok(t, os.WriteFile(path, txtar.Format(archive), 0o644))
			} else if got != string(*want) {
				t.Errorf("the import has changed; rewrite it with -update, and read the difference:\n%s", got)
			}
		})
	}
}

type object = map[string]any

func some(t *rapid.T, from ...string) []string {
	return rapid.SliceOfN(rapid.SampledFrom(from), 0, 3).Draw(t, "some")
}

func one[T any](t *rapid.T, from ...T) T { return rapid.SampledFrom(from).Draw(t, "one") }

// sparse leaves out some of the keys.
func sparse(t *rapid.T, pairs ...any) object {
	o := object{}
	for pair := range slices.Chunk(pairs, 2) {
		if rapid.Bool().Draw(t, "has") {
			o[pair[0].(string)] = pair[1]
		}
	}
	return o
}

func anyRole(t *rapid.T) object {
	ids := []string{"a", "A", "b", "c d", "operator", "", "é", strings.Repeat("x", 70)}
	tools := []string{"Bash", "Read", "Write", "Edit", "WebFetch", "mcp__org__org_send", "Other"}
	globs := []string{"**", "src/**", "{a,b}/*", "../x", "/etc/**", "!x", "out/", "", "[", `a\b`}
	role := sparse(t,
		"reports_to", one(t, append(ids, "undefined")...), "type", one(t, "boss", "specialist"),
		"runtime", one(t, "claude", "codex", "kimicode", "vercel", "crush", "antigravity", "pi-rpc", "copilot", "acp", "hermes"),
		"budget_usd", one(t, 0.5, 3), "budget_tokens", one(t, 1000, 1e9),
		"adapter_config", sparse(t, "model", one(t, "sonnet", "gpt-5.5"), "max_tokens", one(t, 100, 1e9)),
		"provider", sparse(t,
			"kind", one(t, "api-key", "base-url", "vercel-api-key", "bedrock", "codex"), "vendor", one(t, "anthropic", "groq", "new"),
			"apiKey", "sk-SECRET", "apiKeyEnv", one(t, "MY_KEY", "sk-SECRET"), "baseUrl", one(t, "http://127.0.0.1:1/v1", "http://u:SECRET@127.0.0.1", "nonsense")))
	role["id"], role["responsibilities"] = one(t, ids...), []string{"<" + rapid.String().Draw(t, "duty") + ">", `"""\`}
	role["policy"] = sparse(t,
		"allowTools", some(t, tools...), "denyTools", some(t, tools...), "autoApproveTools", some(t, tools...), "git", one(t, "none", "read", "push"),
		"fileRead", some(t, globs...), "fileWrite", some(t, globs...), "webAllow", some(t, "go.dev", "https://x/y", "*"))
	return role
}

func TestAnyOrgImportsWholeValidAndWithNoMoreThanItHad(t *testing.T) {
	runners := builtinRunners(t)
	t.Chdir(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		goal, roles := "<"+rapid.String().Draw(t, "goal")+">", rapid.SliceOfN(rapid.Custom(anyRole), 1, 4).Draw(t, "roles")
		for i, role := range roles {
			role["title"] = strings.Repeat("i", i+1)
		}
		source, err := json.Marshal(object{"goal": goal, "roles": roles})
		ok(t, err)
		ok(t, os.WriteFile("org.json", source, 0o600))
		text, notes, err := monomind.Import("org.json", preset.Monomind(), runners)
		ok(t, err)
		ok(t, os.WriteFile("org.toml", []byte(text), 0o600))
		org, err := config.Load("org.toml", runners)
		ok(t, err)
		if org.Goal != goal || len(org.Roles) != len(roles) || strings.Contains(text+notes.Error(), "SECRET") {
			t.Fatalf("the goal or a role is lost, or a key is shown:\n%v\n%s", notes, text)
		}
		for _, got := range org.Roles {
			was := roles[len(got.Title)-1]
			for _, duty := range was["responsibilities"].([]string) {
				if !strings.Contains(got.Instructions, duty) {
					t.Fatalf("%q is not in:\n%s", duty, text)
				}
			}
			if excess := beyond(was, org, got); excess != "" {
				t.Fatalf("role %s has more %s than it had:\n%s", got.ID, excess, text)
			}
		}
	})
}

// beyond names something that a role may do and once might not, by monomind's rules.
func beyond(was object, org *config.Org, got *config.Role) string {
	rules := was["policy"].(object)
	list := func(key string) []string { l, _ := rules[key].([]string); return l }
	had := func(tool string) bool {
		return (rules["allowTools"] == nil || slices.Contains(list("allowTools"), tool)) && !slices.Contains(list("denyTools"), tool)
	}
	unasked := func(tool string) bool { return slices.Contains(list("autoApproveTools"), tool) }
	covers := func(key, glob string) bool {
		return rules[key] == nil || slices.Contains(list(key), "**") || slices.Contains(list(key), glob)
	}
	p, runner := policy.New(got.Policy, "."), got.Provider.Runner
	writes := func(path string) bool {
		return p.Judge([]hostabi.Operation{{Kind: hostabi.OpWrite, Target: path}}).Decision == policy.Allow
	}
	asks := runner.Kind == hostabi.KindAPI || slices.Contains(runner.Guards, hostabi.OpShell)
	for _, path := range []string{"a/x", "out/x", "x", "src/x"} {
		glob := strings.Replace(path, "src/x", "src/**", 1)
		if p.Readable(path) && (!had("Read") || !covers("fileRead", glob)) {
			return "to read"
		}
		if writes(path) && (!had("Write") || !covers("fileWrite", glob)) {
			return "to write"
		}
	}
	tokens := cmp.Or(got.Budget.Tokens, org.Budget.Tokens)
	switch usd, limited := was["budget_usd"].(float64); {
	case !had("Bash") && got.Policy.Shell != policy.Deny, !unasked("Bash") && (!asks || got.Policy.Shell == policy.Allow):
		return "shell"
	case rules["git"] != "push" && got.Policy.Git != policy.GitRead && got.Policy.Git != policy.GitNone, rules["git"] == "none" && got.Policy.Git != policy.GitNone:
		return "git"
	case len(got.Policy.Web) > 0 && (!had("WebFetch") || !unasked("WebFetch")),
		slices.Contains(got.Policy.Web, "*") && rules["webAllow"] != nil && !slices.Contains(list("webAllow"), "*"):
		return "web"
	case limited && got.Budget.NanoUSD != int64(usd*1e9):
		return "money"
	case was["budget_tokens"] == nil && tokens > 1_000_000/int64(len(org.Roles)):
		return "tokens"
	case slices.Contains(list("denyTools"), "mcp__org__org_send") && !got.Withholds("org_send"):
		return "tools"
	}
	return ""
}
