package builtin_test

import (
	"cmp"
	"encoding/pem"
	"flag"
	"fmt"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/internal/preset"
	"github.com/agentrt/agentrt/runtime"
)

const root = "../.."

var update = flag.Bool("update", false, "rewrite the table in docs/runners.md")

func TestMain(m *testing.M) {
	runtime.Init()
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	check(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func write(t *testing.T, file, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(file), 0o700))
	check(t, os.WriteFile(file, []byte(text), 0o600))
}

// openHost shares its compiled plugins with the other test processes.
func openHost(t *testing.T) *runtime.Host {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = t.TempDir()
	}
	host, err := runtime.Open(runtime.Options{Home: t.TempDir(), Cache: filepath.Join(cache, "agentrt-test", "wasm")})
	check(t, err)
	t.Cleanup(host.Close)
	return host
}

// manifests returns the runners of the committed module, by name.
func manifests(t *testing.T, host *runtime.Host) []hostabi.Runner {
	t.Helper()
	t.Setenv("PATH", t.TempDir()) // so that the checkup finds no program to run
	checkup, err := host.Checkup(t.Context())
	check(t, err)
	var runners []hostabi.Runner
	for _, p := range checkup.Providers {
		runners = append(runners, p.Manifest)
	}
	slices.SortFunc(runners, func(a, b hostabi.Runner) int { return cmp.Compare(a.Name, b.Name) })
	return runners
}

var tomlBlock = regexp.MustCompile("(?ms)^[ \t]*```toml([^\n]*)\n(.*?)^[ \t]*```")

const (
	anyScript   = "[[reply]]\nsay = \"Hello.\"\n"
	scriptedOrg = `provider = "p"
providers.p = { runner = "openai", script = "script.toml" }
[roles.lead]
`
)

func TestEveryOrgAndScriptInTheDocsLoads(t *testing.T) {
	host := openHost(t)
	pages, err := fs.Glob(os.DirFS(root), "docs/*.md")
	check(t, err)
	top, err := fs.Glob(os.DirFS(root), "*.md")
	check(t, err)
	blocks := 0
	for _, page := range append(top, pages...) {
		text := read(t, filepath.Join(root, page))
		for _, at := range tomlBlock.FindAllStringSubmatchIndex(text, -1) {
			blocks++
			label, block := strings.TrimSpace(text[at[2]:at[3]]), text[at[4]:at[5]]
			if label == "profile" { // the contract suite's tests read it
				continue
			}
			t.Run(fmt.Sprintf("%s:%d", page, 1+strings.Count(text[:at[0]], "\n")), func(t *testing.T) {
				_, err := host.Load(t.Context(), layOut(t, label, block))
				check(t, err)
			})
		}
	}
	if blocks == 0 {
		t.Error("found no TOML in the docs")
	}
}

// layOut puts a block in a folder with what it needs, and returns the org file.
func layOut(t *testing.T, label, block string) string {
	dir := t.TempDir()
	org := filepath.Join(dir, "org.toml")
	switch label {
	case "script":
		write(t, org, scriptedOrg)
		write(t, filepath.Join(dir, "script.toml"), block)
	case "part":
		return layOut(t, "", "runner = \"claude\"\n"+block+"[roles.lead]\n")
	case "":
		write(t, org, block)
		var keys map[string]any
		check(t, toml.Unmarshal([]byte(block), &keys))
		furnish(t, dir, keys)
	default:
		t.Fatalf("a block is labelled toml, toml part, toml script or toml profile, not toml %s", label)
	}
	return org
}

// furnish makes the files and folders that a table names.
func furnish(t *testing.T, dir string, table map[string]any) {
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok {
			furnish(t, dir, inner)
		}
		name, _ := value.(string)
		if !filepath.IsLocal(name) {
			continue
		}
		switch path := filepath.Join(dir, name); key {
		case "script":
			write(t, path, anyScript)
		case "instructions_file":
			write(t, path, "Do the work.\n")
		case "tls_ca":
			write(t, path, "")
		case "ca_file":
			server := httptest.NewTLSServer(nil)
			write(t, path, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
			server.Close()
		case "path":
			check(t, os.MkdirAll(path, 0o700))
		}
	}
}

func TestEveryOrgInConfigsLoads(t *testing.T) {
	host := openHost(t)
	orgs := 0
	check(t, filepath.WalkDir(filepath.Join(root, "configs"), func(file string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(file) != ".toml" {
			return err
		}
		var keys map[string]any
		if err := toml.Unmarshal([]byte(read(t, file)), &keys); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		if keys["roles"] != nil || filepath.Base(file) == "org.toml" {
			orgs++
			_, err = host.Load(t.Context(), file)
		}
		return err
	}))
	if orgs == 0 {
		t.Error("found no org in configs")
	}
}

func TestEachTemplateLoadsOnEveryRunnerThatCanLeadIt(t *testing.T) {
	host := openHost(t)
	models, err := preset.Models()
	check(t, err)
	for _, r := range manifests(t, host) {
		if !r.Has(hostabi.FeatureTools) || r.Kind == hostabi.KindCLI && len(r.Requires) > 0 {
			continue
		}
		guards := func(kind hostabi.OperationKind) bool {
			return r.Kind == hostabi.KindAPI || slices.Contains(r.Guards, kind)
		}
		setting := preset.Setting{
			Runner: r.Name, Model: models[r.Name], GuardsWrites: guards(hostabi.OpWrite), Project: preset.Project{Setup: "npm ci", Check: "npm test"},
		}
		names := []string{"team", "solo", "coding"}
		if guards(hostabi.OpShell) {
			names = append(names, "research", "nightly")
		}
		for _, name := range names {
			t.Run(r.Name+"/"+name, func(t *testing.T) {
				files, err := preset.Org(name, setting)
				check(t, err)
				org := filepath.Join(t.TempDir(), files[0].Path)
				write(t, org, string(files[0].Content))
				_, err = host.Load(t.Context(), org)
				check(t, err)
			})
		}
	}
}

func TestTheTableOfRunnersIsThatOfTheManifests(t *testing.T) {
	const begin, end = "<!-- runners -->\n", "<!-- /runners -->"
	page := filepath.Join(root, "docs", "runners.md")
	before, rest, _ := strings.Cut(read(t, page), begin)
	got, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s has no %q followed by %q", page, begin, end)
	}
	switch want := runnerTable(manifests(t, openHost(t))); {
	case *update:
		write(t, page, before+begin+want+end+after)
	case got != want:
		t.Errorf("%s has:\n%s\nand the manifests say:\n%s\n  run: go test ./plugins/builtin -update", page, got, want)
	}
}

func runnerTable(runners []hostabi.Runner) string {
	row := func(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	heads := []string{"Runner", "Kind", "Org tools", "Steer", "Interrupt", "Resume", "Usage", "Guards", "Settings", "Version tested"}
	table := row(heads...) + strings.Repeat("|---", len(heads)) + "|\n"
	for _, r := range runners {
		has := func(f hostabi.Feature, yes, no string) string {
			if r.Has(f) {
				return yes
			}
			return no
		}
		table += row("`"+r.Name+"`", strings.ToUpper(string(r.Kind)),
			has(hostabi.FeatureTools, "yes", "no"), has(hostabi.FeatureSteer, "yes", "no"),
			has(hostabi.FeatureInterrupt, "yes", "no"), has(hostabi.FeatureResume, "yes", "no"),
			has(hostabi.FeatureUsage, "exact", "estimated"), guardsCell(r), settingsCell(r), testedCell(r))
	}
	return table
}

func guardsCell(r hostabi.Runner) string {
	if r.Kind == hostabi.KindAPI {
		return "all (the host's tools)"
	}
	var kinds []string
	for _, kind := range r.Guards {
		kinds = append(kinds, string(kind))
	}
	return cmp.Or(strings.Join(kinds, ", "), "none")
}

func settingsCell(r hostabi.Runner) string {
	var cells []string
	for _, s := range slices.Sorted(slices.Values(r.Settings)) {
		cell := "`" + string(s) + "`"
		if slices.Contains(r.Requires, s) {
			cell += " (required)"
		}
		cells = append(cells, cell)
	}
	for _, option := range r.Options {
		cells = append(cells, "`options."+option.Name+"`")
	}
	return cmp.Or(strings.Join(cells, ", "), "none")
}

func testedCell(r hostabi.Runner) string {
	switch programs := r.Grants.Programs; {
	case len(programs) == 0:
		return "no program"
	case programs[0].Name == "":
		return "your program"
	default:
		return cmp.Or(programs[0].Tested, "never run")
	}
}
