package proc

import (
	"regexp"
	"testing"
)

func TestEnvironPassesOnlyWhatIsListedOrNamed(t *testing.T) {
	passes := map[string]bool{
		"HOME": true, "LC_ALL": true, "GOCACHE": true, "HTTPS_PROXY": true, "NAMED_TOKEN": true,
		"SOME_API_KEY": false, "SSH_AUTH_SOCK": false, "AGENTRT_HOME": false, "CARGO_REGISTRY_TOKEN": false,
		"NPM_CONFIG__AUTH": false, "LC_SECRET": false, "PATH_TOKEN": false, "BASH_ENV": false, "LD_PRELOAD": false,
	}
	for name := range passes {
		t.Setenv(name, "a=b")
	}
	env := Environ("NAMED_TOKEN", "NAMED_BUT_UNSET")
	for name, want := range passes {
		if value, got := lookupEnv(env, name); got != want || got && value != "a=b" {
			t.Errorf("%s: got %q, %v", name, value, got)
		}
	}
	if _, ok := lookupEnv(env, "NAMED_BUT_UNSET"); ok {
		t.Error("an unset variable became an empty one")
	}
}

func TestNoListedNameSoundsSecret(t *testing.T) {
	secret := regexp.MustCompile(`(?i)key|token|secret|passw|auth|cred|sock|agentrt`)
	for _, name := range allowed {
		if secret.MatchString(name) {
			t.Error(name)
		}
	}
}
