package claude_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/claude"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func spawned(t *testing.T, open hostabi.Open) hostabi.Spawn {
	t.Helper()
	spawn := sdktest.One[hostabi.Spawn](t, start(t, open).Actions)
	for name := range spawn.Env {
		if !slices.Contains(claude.Runner.Manifest.Grants.Env, name) {
			t.Errorf("%s is set and not granted", name)
		}
	}
	return spawn
}

func TestALoginIsLeftAsItIs(t *testing.T) {
	spawn := spawned(t, hostabi.Open{})
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR"} {
		if _, set := spawn.Env[name]; set {
			t.Errorf("%s is overridden", name)
		}
	}
	if len(spawn.Secrets) > 0 || !slices.Contains(spawn.Args, "--setting-sources=user") {
		t.Errorf("started with secrets %v and arguments %q", spawn.Secrets, spawn.Args)
	}
	if slices.Contains(claude.Runner.Manifest.Grants.Inherit, "ANTHROPIC_API_KEY") {
		t.Error("a stray key would be inherited, and billed")
	}
}

func TestALoginNeverReachesAnotherServer(t *testing.T) {
	spawn := spawned(t, hostabi.Open{BaseURL: "http://127.0.0.1:11434"})
	if token, set := spawn.Env["CLAUDE_CODE_OAUTH_TOKEN"]; !set || token != "" || spawn.Env["ANTHROPIC_API_KEY"] == "" {
		t.Errorf("started with %v", spawn.Env)
	}
}

func TestTheUsersSettingsCannotRedirectAKey(t *testing.T) {
	spawn := spawned(t, hostabi.Open{HasKey: true})
	if spawn.Secrets["ANTHROPIC_API_KEY"] != hostabi.SecretAPIKey || !slices.Contains(spawn.Args, "--setting-sources=") {
		t.Errorf("started with secrets %v and arguments %q", spawn.Secrets, spawn.Args)
	}
}

func TestTheAgentsCommandsLoseTheKey(t *testing.T) {
	open := hostabi.Open{HasKey: true, OS: "windows", Private: `C:\p`}
	file := sdktest.One[hostabi.WriteFile](t, start(t, open).Actions)
	if got := spawned(t, open).Env["CLAUDE_ENV_FILE"]; got != `C:\p\`+file.Path || !strings.HasPrefix(string(file.Body), "unset ANTHROPIC_API_KEY ") {
		t.Errorf("commands start with %s, and %s holds %q", got, file.Path, file.Body)
	}
}

func TestSettingsReachTheProgram(t *testing.T) {
	spawn := spawned(t, hostabi.Open{Model: "opus", Effort: "low", MaxOutput: 777, Resume: "S"})
	for _, want := range []string{"--model=opus", "--effort=low", "--resume=S"} {
		if !slices.Contains(spawn.Args, want) {
			t.Errorf("%s is not among %q", want, spawn.Args)
		}
	}
	if got := spawn.Env["CLAUDE_CODE_MAX_OUTPUT_TOKENS"]; got != "777" {
		t.Errorf("the output cap is %q", got)
	}
}

func TestInstructionsGoByStdinOnResumeToo(t *testing.T) {
	c := start(t, hostabi.Open{Resume: "S", Body: []byte("Be brief.")})
	if got := written(t, c.Actions).Get("request.appendSystemPrompt").Str; !strings.HasPrefix(got, "Be brief.") {
		t.Errorf("the instructions are %q", got)
	}
}
