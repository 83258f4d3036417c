package provider

import (
	"os"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/proc"
)

const (
	vendorKey = "vendor-key-0123456789"
	ownKey    = "own-key-0123456789"
	vendorURL = "https://api.acme.example/v1"
	localURL  = "http://127.0.0.1:1/v1"
)

func TestMain(m *testing.M) {
	proc.Init()
	goleak.VerifyTestMain(m)
}

// acmeAPI and acmeCLI are a third party's runners.
func acmeAPI() hostabi.Runner {
	return hostabi.Runner{
		Name: "acme", Kind: hostabi.KindAPI, BaseURL: vendorURL, Key: &hostabi.Key{Env: "ACME_KEY"},
		Settings: []hostabi.Setting{hostabi.SettingBaseURL, hostabi.SettingAPIKeyEnv},
	}
}

func acmeCLI() hostabi.Runner {
	return hostabi.Runner{
		Name: "acme", Kind: hostabi.KindCLI, Key: &hostabi.Key{Env: "ACME_KEY"},
		Login: &hostabi.Login{Args: []string{"whoami"}, Fix: "acme login"},
		Grants: hostabi.Grants{
			Programs: []hostabi.Program{{Name: "acme", Install: "get acme", VersionArgs: []string{"-V"}, Tested: "1.2.3"}},
			Inherit:  []string{"ACME_TOKEN"},
		},
	}
}

func named(p config.Provider) *config.Provider {
	p.Name, p.Place = "main", config.Place{File: "org.toml", Line: 3}
	return &p
}

// says checks that text holds what is wanted, and is empty if nothing is.
func says(t *testing.T, what, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) || want == "" && text != "" {
		t.Errorf("%s: got %q, want %q", what, text, want)
	}
}

func TestAKeyIsUsedOnlyWhereItWasMeantToBe(t *testing.T) {
	t.Setenv("ACME_KEY", vendorKey)
	t.Setenv("OWN_KEY", " "+ownKey+"\n")
	for name, c := range map[string]struct {
		config.Provider
		billing Billing
		key     string
	}{
		"the vendor's server":        {config.Provider{Runner: acmeAPI()}, BilledToKey, vendorKey},
		"the same, spelt out":        {config.Provider{Runner: acmeAPI(), BaseURL: vendorURL}, BilledToKey, vendorKey},
		"another server":             {config.Provider{Runner: acmeAPI(), BaseURL: localURL}, NoKey, ""},
		"another server, with key":   {config.Provider{Runner: acmeAPI(), BaseURL: localURL, APIKeyEnv: "OWN_KEY"}, BilledToKey, ownKey},
		"a script":                   {config.Provider{Runner: acmeAPI(), Script: "script.toml"}, Scripted, ""},
		"a login":                    {config.Provider{Runner: acmeCLI()}, BilledToLogin, ""},
		"no login to another server": {config.Provider{Runner: acmeCLI(), BaseURL: localURL}, NoKey, ""},
		"a key in place of one":      {config.Provider{Runner: acmeCLI(), APIKeyEnv: "ACME_KEY"}, BilledToKey, vendorKey},
	} {
		if a := Resolve(named(c.Provider)); a.Billing != c.billing || a.Key != c.key {
			t.Errorf("%s: billing %s with key %q, want %s with %q", name, a.Billing, a.Key, c.billing, c.key)
		}
	}
}

func TestAMissingOrGarbledKeyIsNamedAndNotShown(t *testing.T) {
	for key, want := range map[string]string{
		"":                    "org.toml:3: provider main needs a key in ACME_KEY, which is not set\n  set it with: export ACME_KEY=…",
		vendorKey + "\nmore":  "the key in ACME_KEY holds a line break",
		"“" + vendorKey + "”": "a character that no key has",
	} {
		t.Setenv("ACME_KEY", key)
		got := config.Problems(Resolve(named(config.Provider{Runner: acmeAPI()})).Problems).Error()
		says(t, "problems", got, want)
		if strings.Contains(got, vendorKey) {
			t.Errorf("the key is shown: %s", got)
		}
	}
}

func TestAMissingProgramComesWithTheWayToGetIt(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", t.TempDir())
	for want, command := range map[string][]string{
		"needs the program \"acme\", which is not on PATH\n  install it with: get acme": nil,
		"is missing or not executable\n  correct the command of provider main":          {self + "-gone"},
		"": {self, "leading"},
	} {
		says(t, "problems", config.Problems(Resolve(named(config.Provider{Runner: acmeCLI(), Command: command})).Problems).Error(), want)
	}
}

func TestAFailureNamesItsProviderAndTheNextStep(t *testing.T) {
	api, local := config.Provider{Runner: acmeAPI()}, config.Provider{Runner: acmeAPI(), BaseURL: localURL}
	for _, c := range []struct {
		config.Provider
		fail          hostabi.Fail
		message, hint string
	}{
		{api, hostabi.Fail{Class: hostabi.FailAuth, Hint: "a guess"}, "provider main refused the key in ACME_KEY: no", "put a valid key in ACME_KEY"},
		{local, hostabi.Fail{Class: hostabi.FailAuth}, "wants a key, and was given none", "api_key_env, for the provider at org.toml:3"},
		{config.Provider{Runner: acmeCLI()}, hostabi.Fail{Class: hostabi.FailAuth}, "is not signed in", "sign in with: acme login"},
		{config.Provider{Runner: acmeAPI(), Script: "s.toml"}, hostabi.Fail{Class: hostabi.FailAuth}, "as its script says", "s.toml"},
		{local, hostabi.Fail{Class: hostabi.FailUnreachable}, "cannot be reached at " + localURL, "base_url"},
		{api, hostabi.Fail{Class: hostabi.FailQuota}, "out of credit", "add credit"},
		{api, hostabi.Fail{Class: hostabi.FailFatal, Hint: "name another model"}, "provider main failed: no", "name another model"},
	} {
		c.fail.Message = "no"
		got := Resolve(named(c.Provider)).Explain(c.fail)
		says(t, "message", got.Message, c.message)
		says(t, "hint", got.Hint, c.hint)
	}
}
