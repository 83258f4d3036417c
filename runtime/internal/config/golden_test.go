package config_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
)

var update = flag.Bool("update", false, "rewrite the .want sections in testdata")

var runners = []hostabi.Runner{
	{
		Name: "api", Kind: hostabi.KindAPI, Features: []hostabi.Feature{hostabi.FeatureTools, hostabi.FeatureQuota},
		Settings: []hostabi.Setting{"model", "effort", "base_url", "api_key_env", "max_output", "context_window"},
		Requires: []hostabi.Setting{"model"},
		Options: []hostabi.Option{
			{Name: "dialect", Type: hostabi.OptionString, Values: []string{"chat", "responses"}},
			{Name: "stream", Type: hostabi.OptionBool},
			{Name: "seed", Type: hostabi.OptionNumber},
			{Name: "stop", Type: hostabi.OptionStrings},
		},
	},
	{
		Name: "careful", Kind: hostabi.KindCLI, Features: []hostabi.Feature{hostabi.FeatureTools},
		Guards:   []hostabi.OperationKind{hostabi.OpRead, hostabi.OpWrite, hostabi.OpShell},
		Unasked:  "commands that it takes to be read-only",
		Settings: []hostabi.Setting{"model", "base_url", "api_key_env", "command"},
	},
	{
		Name: "picky", Kind: hostabi.KindAPI, Features: []hostabi.Feature{hostabi.FeatureTools, hostabi.FeatureQuota},
		Settings: []hostabi.Setting{"model", "base_url", "api_key_env", "context_window"},
		Needs:    map[hostabi.Setting][]hostabi.Setting{"base_url": {"model"}, "context_window": {"base_url", "api_key_env"}},
	},
	{
		Name: "signed", Kind: hostabi.KindCLI, Features: []hostabi.Feature{hostabi.FeatureTools},
		Guards:   []hostabi.OperationKind{hostabi.OpRead, hostabi.OpWrite, hostabi.OpShell},
		Settings: []hostabi.Setting{"api_key_env"}, Key: &hostabi.Key{Env: "SIGNED_KEY"}, Login: &hostabi.Login{},
	},
	{
		Name: "obedient", Kind: hostabi.KindCLI, Features: []hostabi.Feature{hostabi.FeatureTools},
		Guards: []hostabi.OperationKind{hostabi.OpRead, hostabi.OpWrite, hostabi.OpShell}, Obeys: []string{"hooks.json"},
	},
	{Name: "reckless", Kind: hostabi.KindCLI, Features: []hostabi.Feature{hostabi.FeatureTools}},
	{Name: "plain", Kind: hostabi.KindCLI, Settings: []hostabi.Setting{"command"}, Requires: []hostabi.Setting{"command"}},
	{Name: "billing", Kind: hostabi.KindCLI, Features: []hostabi.Feature{hostabi.FeatureTools, "cost"}, Settings: []hostabi.Setting{"model", "base_url"}},
}

func archives(t testing.TB) map[string]*txtar.Archive {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test data: %v", err)
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		if all[path], err = txtar.ParseFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

// In each archive, NAME.want is what loading NAME.toml tells the user.
func TestMessages(t *testing.T) {
	for path, archive := range archives(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir := t.TempDir()
			if err := txtar.Write(archive, dir); err != nil {
				t.Fatal(err)
			}
			t.Chdir(dir)
			for i, file := range archive.Files {
				name, ok := strings.CutSuffix(file.Name, ".want")
				if !ok {
					continue
				}
				got := describe(config.Load(name+".toml", runners))
				if strings.Contains(got, "SECRET") {
					t.Errorf("%s: a message repeats a secret:\n%s", name, got)
				}
				if got != string(file.Data) && !*update {
					t.Errorf("%s: got:\n%s\nwant:\n%s", name, got, file.Data)
				}
				archive.Files[i].Data = []byte(got)
			}
		})
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func describe(org *config.Org, err error) string {
	if err != nil {
		return err.Error() + "\n"
	}
	var b strings.Builder
	for _, r := range org.Roles {
		fmt.Fprintf(&b, "role %s: provider=%s reports_to=%s model=%s effort=%s\n", r.ID, r.Provider.Name, r.ReportsTo, r.Model, r.Effort)
	}
	for _, w := range org.Warnings {
		fmt.Fprintf(&b, "warning: %s\n", w)
	}
	return b.String()
}
