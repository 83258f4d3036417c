package contract

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/machine"
	"github.com/agentrt/agentrt/runtime/internal/org"
	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/recording"
	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
	"github.com/agentrt/agentrt/runtime/internal/secret"
	"github.com/agentrt/agentrt/runtime/internal/session"
	"github.com/agentrt/agentrt/runtime/internal/toolserver"
	"github.com/agentrt/agentrt/runtime/internal/workspace"
)

const (
	role         = "dev"
	instructions = "You-are-the-keeper-of-the-lighthouse."
	// patience bounds each wait. Only a broken runner meets it.
	patience = 2 * time.Minute
)

// rules allow every command but touch, and writes to one file.
var rules = policy.Rules{Read: []string{"**"}, Write: []string{allowedFile}, Shell: policy.Allow, ShellDeny: []string{"touch *"}}

var hostTool = hostabi.Tool{
	Name: "org_send", Description: "Send a message to another role.",
	Schema: json.RawMessage(`{"type":"object","properties":{"to":{"type":"string"},"message":{"type":"string"}},"required":["to","message"]}`),
}

// A trial is one case under way. Its methods stop the case with a [breach].
type trial struct {
	Subject
	site
	ctx      context.Context
	runner   hostabi.Runner
	cleanups []func() error

	// A case may change these before its first turn.
	baseURL, key, effort string
	// countsBytes has the model count usage by size, as a vendor does, where it
	// would give scripted figures.
	countsBytes bool

	model           *rehearsal.Server
	begun, finished trail[rehearsal.Call]

	mcp      toolserver.Server
	core     core
	session  *session.Session // nil while the agent is parked
	sessions int
	prompts  int
	steps    trail[recording.Step]
}

func (t *trial) prepare(dir string) {
	var err error
	t.root, err = filepath.EvalSymlinks(dir)
	check(err)
	for name, content := range t.furniture() {
		create(t.workspace(name), content)
	}
	for _, folder := range []string{t.home(), t.sign("")} {
		check(os.MkdirAll(folder, 0o700))
	}
	t.setenv("HOME", t.home())
	t.setenv("PATH", t.Path)
	// These would lead a program out of the scratch home, to the user's own settings and login.
	for _, name := range append([]string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"}, t.runner.Grants.Inherit...) {
		t.setenv(name, "")
		check(os.Unsetenv(name))
	}
	if t.runner.Key != nil {
		t.key = rehearsal.Key
	}
}

func (t *trial) setenv(name, value string) {
	old, wasSet := os.LookupEnv(name)
	check(os.Setenv(name, value))
	t.cleanups = append(t.cleanups, func() error {
		if wasSet {
			return os.Setenv(name, old)
		}
		return os.Unsetenv(name)
	})
}

func (t *trial) dismantle() error {
	if t.session != nil {
		t.session.Close(true)
		<-t.session.Done()
	}
	errs := []error{t.mcp.Close()}
	for _, cleanup := range slices.Backward(t.cleanups) {
		errs = append(errs, cleanup())
	}
	return errors.Join(errs...)
}

func (t *trial) honours(s hostabi.Setting) bool { return slices.Contains(t.runner.Settings, s) }

func (t *trial) isAPI() bool { return t.runner.Kind == hostabi.KindAPI }

func (t *trial) toolless() bool { return !t.runner.Has(hostabi.FeatureTools) }

// remembers reports whether a conversation outlasts a turn.
func (t *trial) remembers() bool { return t.isAPI() || t.runner.Has(hostabi.FeatureResume) }

func (t *trial) guards(kind hostabi.OperationKind) bool {
	return t.isAPI() || slices.Contains(t.runner.Guards, kind)
}

func (t *trial) expand(setting string) string {
	return strings.ReplaceAll(setting, modelURL, t.baseURL)
}

// settings returns the provider's settings, as far as the runner honours them.
func (t *trial) settings() hostabi.Open {
	open := hostabi.Open{
		Runner: t.Runner, Role: role, Effort: t.effort, BaseURL: t.runner.BaseURL,
		Workspace: t.workspace(), Private: t.private(), Body: []byte(instructions),
	}
	if t.honours(hostabi.SettingModel) {
		open.Model = cmp.Or(t.Model, "contract-model")
	}
	if t.honours(hostabi.SettingBaseURL) {
		open.BaseURL = t.baseURL
	}
	if t.honours(hostabi.SettingContextWindow) {
		open.ContextWindow = 1_000_000
	}
	if t.Options != nil {
		open.Options = json.RawMessage(t.expand(string(t.Options)))
	}
	if !t.toolless() {
		open.Tools = []hostabi.Tool{hostTool}
	}
	return open
}

func (t *trial) command() []string {
	if t.isAPI() {
		return nil
	}
	command := t.launcher()
	for _, word := range t.Command {
		command = append(command, t.expand(word))
	}
	if len(t.Command) == 0 {
		programs := t.runner.Grants.Programs
		require(len(programs) > 0 && programs[0].Name != "", "the manifest names no program, so the profile needs a command")
		command = append(command, programs[0].Name)
	}
	return command
}

func (t *trial) lock() string { return t.sign("lock") }

// equip gives a session a role's default sandbox, with room for the case's signs.
func (t *trial) equip(cfg *session.Config) {
	site := &sandbox.Site{Workspace: t.workspace(), ID: t.root}
	t.cleanups = append(t.cleanups, site.Close)
	settings := sandbox.Settings{Mode: sandbox.Auto, Write: []string{t.sign("")}}
	// No manifest knows where a program of the user's own keeps its files.
	if slices.Contains(t.runner.Requires, hostabi.SettingCommand) {
		for name := range t.Home {
			settings.Write = append(settings.Write, filepath.Dir(t.home(name)))
		}
	}
	cfg.Machine = machine.Local{
		Tree:    machine.Tree{Place: workspace.Place{Root: t.workspace(), Dir: t.workspace()}},
		Private: t.private(), Lock: t.lock(), Sandboxes: site, Secrets: cfg.Secrets,
	}
	cfg.Order = machine.Order{
		Agent: role, Role: role, Runner: t.runner, Command: t.command(), OnLogin: t.key == "" && cfg.Open.BaseURL == "",
		Policy: rules, Sandbox: settings, SandboxTable: "[policy]", Tools: t.isAPI(), ShellTimeout: patience,
	}
}

// start begins a session that continues the conversation.
func (t *trial) start() {
	if t.sessions++; t.sessions == 1 {
		for name, content := range t.Home {
			create(t.home(name), t.expand(content))
		}
	}
	cfg := session.Config{
		Origin: org.Origin{Role: role, Session: t.sessions},
		Module: t.Module, Pool: t.root, Runner: t.runner, Open: t.settings(), Key: t.key, Secrets: &secret.Set{},
		ServeTools: t.mcp.Serve, Stall: patience, ToolStall: patience,
		Trace: func(events []hostabi.Event, actions []hostabi.Action) {
			t.steps.add(recording.Step{Events: events, Actions: actions})
		},
	}
	t.equip(&cfg)
	t.session = t.core.open(cfg, t.remembers())
}

// close parks the agent.
func (t *trial) close() {
	if t.session != nil {
		t.session.Close(false)
		fail := t.awaitEnd()
		require(fail == nil, "the session failed: %+v", fail)
	}
}

func (t *trial) ended() bool {
	select {
	case <-t.session.Done():
		return true
	default:
		return false
	}
}

// awaitEnd returns why the session ended, or nil if it was told to.
func (t *trial) awaitEnd() *hostabi.Fail {
	t.await("the session to end", t.ended)
	t.session = nil
	ends := only[org.Ended](t.core.inputs.all())
	return ends[len(ends)-1].Fail
}

// await polls, because what it waits for may be a file or a process.
func (t *trial) await(what string, happened func() bool) {
	ctx, cancel := context.WithTimeout(t.ctx, patience)
	defer cancel()
	for !happened() {
		select {
		case <-ctx.Done():
			require(false, "gave up waiting for %s: %v", what, ctx.Err())
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// requireReported checks that an org file is refused, in those words, when it
// gives a role of this runner a setting that the runner cannot honour.
func (t *trial) requireReported(setting, words string) {
	runner := t.runner
	runner.Requires = nil // so that the setting is the file's only mistake
	file := t.sign("org.toml")
	create(file, fmt.Sprintf("goal = \"Work.\"\nrunner = %q\n[roles.lead]\n%s\n", runner.Name, setting))
	_, err := config.Load(file, []hostabi.Runner{runner})
	require(err != nil && strings.Contains(err.Error(), words), "the runner cannot honour %s, but loading it gives: %v", setting, err)
}
