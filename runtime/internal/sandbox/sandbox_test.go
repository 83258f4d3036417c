//go:build unix

package sandbox

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

func TestMain(m *testing.M) {
	proc.Init()
	os.Exit(m.Run())
}

// A machine is a scratch folder with a home, a state folder and a workspace.
type machine struct {
	*Site
	t    *testing.T
	root string
}

// newMachine makes files. Text that starts with an arrow makes a link, in whose
// target @ stands for the machine's folder.
func newMachine(t *testing.T, files map[string]string) machine {
	m := machine{t: t, root: realpath.Of(t.TempDir())}
	m.Site = &Site{State: []string{m.in("home/.local/state/agentrt")}, Workspace: m.in("home/work"), ID: m.root}
	for _, entry := range proc.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		t.Setenv(name, "")
		m.ok(os.Unsetenv(name))
	}
	t.Setenv("HOME", m.in("home"))
	t.Setenv("PATH", "/usr/bin:/bin")
	t.Cleanup(func() { m.ok(m.Close()) })
	m.ok(os.MkdirAll(m.Workspace, 0o700))
	m.ok(os.MkdirAll(m.State[0], 0o700))
	for name, text := range files {
		m.ok(os.MkdirAll(filepath.Dir(m.in(name)), 0o700))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			m.ok(os.Symlink(strings.ReplaceAll(target, "@", m.root), m.in(name)))
		} else {
			m.ok(os.WriteFile(m.in(name), []byte(text), 0o700))
		}
	}
	return m
}

func (m machine) in(name string) string { return filepath.Join(m.root, name) }

func (m machine) ok(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) needs() Needs {
	return Needs{Name: "dev", Table: "[policy]", Settings: Settings{Mode: Require}, Dir: m.Workspace, Env: proc.Environ()}
}

func (m machine) expect(n Needs, want map[proc.Access]string) {
	m.t.Helper()
	box := m.Box(n).survey()
	for access, names := range want {
		for name := range strings.FieldsSeq(names) {
			if got := box.Access(m.in(name)); got != access {
				m.t.Errorf("access to %s is %d, want %d", name, got, access)
			}
		}
	}
}

func (m machine) shell(box *Box, line string) string {
	m.t.Helper()
	p, err := box.Start(proc.Spec{Path: "sh", Args: []string{"-c", line}, Dir: m.Workspace, Env: proc.Environ(), MergeStderr: true})
	m.ok(err)
	defer p.Close()
	out, err := io.ReadAll(p.Stdout)
	m.ok(err)
	return strings.TrimSpace(string(out))
}

func TestToolchainsUnderHomeAreFoundWithoutTheirCredentials(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.cargo/bin/cargo": "", "home/.cargo/config.toml": "[build]\njobs = 2", "home/.cargo/credentials.toml": "",
		"home/.config/pip/pip.conf": "index-url = https://me:hunter2@example.com", "home/.m2/settings.xml": "<password>",
		"home/.config/go/env": "GOMODCACHE=/nowhere/mod", "home/.gem/credentials": "",
		"home/lab/conda/conda-meta/x": "", "home/lab/conda/bin/python": "",
		"home/project/bin/build": "", "home/project/.env": "",
		"home/.local/bin/tool": "-> ../../apps/lib/node_modules/tool/bin/cli.js", "home/apps/lib/node_modules/tool/bin/cli.js": "",
		"home/.local/bin/script": "-> @/home/notes/script", "home/notes/script": "", "home/notes/diary": "",
		"home/work/bin/planted": "-> @/home/notes/diary", "home/work/lib": "-> @/home/notes",
	})
	t.Setenv("PATH", strings.ReplaceAll("@:@/.cargo/bin:@/lab/conda/bin:@/project/bin:@/.local/bin:@/work/bin", "@", m.in("home")))
	t.Setenv("PYTHONPATH", m.root)
	m.expect(m.needs(), map[proc.Access]string{
		proc.WriteAccess: "home/work/a home/.cargo/registry/a home/.npm/a",
		proc.ReadAccess: `home/.nvm/versions home/.pyenv/versions home/.rustup/toolchains home/.cargo/bin/cargo home/.cargo/config.toml
			home/lab/conda/ssl home/project/bin/build home/apps/lib/node_modules/other home/notes/script home/.gem/ruby`,
		proc.NoAccess: `home home/.bashrc home/.ssh home/.cargo/credentials.toml home/.config/pip/pip.conf home/.m2/settings.xml
			home/.gem/credentials home/project/.env home/.local/share home/.local/state/agentrt home/notes/diary home/go/pkg/mod`,
	})
	if !exists(m.in("home/.cargo/registry")) || exists(m.in("home/.npm")) {
		t.Error("caches must be made for installed toolchains, and for no others")
	}
}

func TestWideGrantLeavesOutCredentialsAndStateUnlessNamed(t *testing.T) {
	m := newMachine(t, map[string]string{"home/.aws/config": "", "home/work/link": "-> @/home/.ssh", "data/a": ""})
	n := m.needs()
	n.Read, n.ReadOnly, n.Private = []string{m.in("home"), m.in("home/.aws"), m.in("home/work/link")}, true, m.State[0]+"/mine"
	m.expect(n, map[proc.Access]string{
		proc.WriteAccess: "home/.local/state/agentrt/mine",
		proc.ReadAccess:  "home/notes home/.aws/config home/work",
		proc.NoAccess:    "home/.ssh/id home/.local/state/agentrt/store",
	})
	for name, want := range map[string]string{
		"home": "without ~/.local/state/agentrt", "home/work/link": "through a link", "typo": "does not exist",
		"home/.local/state/agentrt/orgs": "no agent may reach", "data": "", "home/.aws": "",
	} {
		flaw := m.CheckGrant(m.in(name), false)
		if (flaw == nil) != (want == "") || flaw != nil && (!strings.Contains(flaw.Cause, want) || flaw.Fatal != strings.Contains(name, "state")) {
			t.Errorf("%s: got %+v, want %q", name, flaw, want)
		}
	}
	for name, refused := range map[string]bool{"home/work": false, "home": true, ".": true, "home/.local": true} {
		if m.Workspace = m.in(name); (m.CheckWorkspace() != nil) != refused {
			t.Errorf("workspace %s: got %+v", name, m.CheckWorkspace())
		}
	}
}

func TestLoginIsOutOfReachOfARoleOnAKey(t *testing.T) {
	m := newMachine(t, map[string]string{"agent/main.py": "", "agent/.env": ""})
	runner := hostabi.Runner{
		Login:  &hostabi.Login{Writes: []string{"${TOOL_HOME:-$HOME/.tool}/"}},
		Grants: hostabi.Grants{Writes: []string{"$XDG_CACHE_HOME/tool/", "$HOME", "$HOME/.ssh", "$UNSET/"}},
	}
	command := []string{"sh", m.in("agent/main.py")}
	m.expect(m.needs().ForRunner(runner, command, false), map[proc.Access]string{
		proc.WriteAccess: "home/.cache/tool", proc.ReadAccess: "agent/main.py", proc.NoAccess: "home/.tool home/.ssh agent/.env",
	})
	m.expect(m.needs().ForRunner(runner, command, true), map[proc.Access]string{proc.WriteAccess: "home/.tool"})
}

func TestCommitsWorkAsTheUserInAnyKindOfCheckout(t *testing.T) {
	m := newMachine(t, map[string]string{
		"home/.gitconfig": "[includeIf \"gitdir:~/main/\"]\npath = .gitconfig-work\n[commit]\ngpgsign\n[core]\nexcludesFile = ~/.ignored\n" +
			"[url \"https://me:SECRET@example.com/\"]\ninsteadOf = https://example.com/\n[alias]\nsay = \"!echo \\\"a b\\\"\"",
		"home/.gitconfig-work": "[user]\nname = Ada Token\nemail = ada@example.com", "home/.ignored": "*.log",
		"home/.npmrc":     "registry=https://example.com\n//example.com/:_authToken=SECRET",
		"home/main/sub/a": "", "home/other/.git/HEAD": "", "home/work/.git": "gitdir: ../other/.git",
	})
	m.expect(m.needs(), map[proc.Access]string{proc.NoAccess: "home/other/.git"})

	setup := exec.Command("sh", "-c", "git init -q && git add . && git commit -qm first --no-gpg-sign && git worktree add -q ../linked")
	setup.Dir = m.in("home/main")
	if out, err := setup.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, workspace := range []string{"home/main/sub", "home/linked"} {
		m.Workspace = m.in(workspace)
		got := m.shell(m.Box(m.needs()), `touch b b.log && git add . && git commit -qm second && git show --format=%an --name-only && git say
			cat "$NPM_CONFIG_USERCONFIG"; cat ~/.npmrc ~/.gitconfig "$GIT_CONFIG_GLOBAL" 2>&1 | grep SECRET`)
		if got = strings.Replace(got, "sub/", "", 1); got != "Ada Token\n\nb\na b\nregistry=https://example.com" {
			t.Errorf("in %s:\n%s", workspace, got)
		}
	}
}

func TestEachRoleHasATemporaryFolderOfItsOwn(t *testing.T) {
	m := newMachine(t, nil)
	file := m.shell(m.Box(m.needs()), "mktemp")
	other := m.needs()
	other.Name = "qa"
	if got := m.shell(m.Box(other), "cat "+file+" 2>/dev/null || echo refused"); !exists(file) || got != "refused" {
		t.Errorf("of %s another role got %q", file, got)
	}
	if m.ok(m.Close()); exists(file) {
		t.Error("it outlived the run")
	}
	m.ok(os.Symlink(m.Workspace, m.Site.root()))
	defer os.Remove(m.Site.root())
	if err := m.Box(other).Confine(&proc.Spec{}); err == nil {
		t.Error("a link was taken for the folder")
	}
}

func TestRefusalsNameTheKey(t *testing.T) {
	m := newMachine(t, map[string]string{"data/a b": "", "home/.profile": "", "home/.pyenv/x": "", "home/work/link": "-> @/data", "home/work/own": ""})
	box := m.Box(m.needs())
	for output, want := range map[string]string{
		"cat: '@/data/a b': Permission denied":                       `forbids reading @/data/a b; to allow it, the operator can add "@/data/a b" to sandbox_read in [policy]`,
		"ls: cannot open directory ‘link/’: Permission denied":       `add "@/data" to sandbox_read`,
		"/bin/bash: line 1: ../../data/new: Permission denied":       `forbids writing @/data/new; to allow it, the operator can add "@/data" to sandbox_write`,
		"PermissionError: [Errno 13] Permission denied: '@/data/x'":  `add "@/data" to sandbox_write`,
		"Error: EACCES: permission denied, mkdir '@/home/.tool/a'":   `can create "~/.tool" and add it to sandbox_write`,
		"go: open @/home/.pyenv/x: permission denied":                `add "~/.pyenv/x" to sandbox_write`,
		"failed to read `@/data`\n\nCaused by:\n  Permission denied": `add "@/data" to sandbox_read`,
		"ls: @/home/.local/state/agentrt: Operation not permitted":   "no key allows that",

		"sh: ./own: Permission denied":                    "",
		"bash: @/home/.profile: Permission denied":        "",
		"git@example.com: Permission denied (publickey).": "",
		"cat: @/data/none: No such file or directory":     "",
	} {
		got := strings.ReplaceAll(strings.Join(box.Refusals(strings.ReplaceAll(output, "@/", m.root+"/")), "\n"), m.root, "@")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\n got %s\nwant %s", output, got, want)
		}
	}
	reviewer := m.needs()
	reviewer.ReadOnly = true
	box = m.Box(reviewer)
	if got := Footnotes(box.Refusals(m.shell(box, "echo >notes"))); !strings.Contains(got, "read-only under write = []") {
		t.Errorf("got %q", got)
	}
}

func TestTheHostRunsNoGitFromTheWorkspace(t *testing.T) {
	const git = "#!/bin/sh\n: >\"$HOME/ran\"\n"
	m := newMachine(t, map[string]string{
		"home/.gitconfig": "[user]\nname = Ada", "home/work/.venv/bin/git": git, "home/work/bin": "-> @/cache", "cache/git": git,
	})
	t.Setenv("PATH", m.in("home/work/.venv/bin")+":"+m.in("home/work/bin")+":/usr/bin:/bin")
	if got := m.shell(m.Box(m.needs()), "cat $GIT_CONFIG_GLOBAL"); !strings.Contains(got, "Ada") {
		t.Errorf("the copy of git's settings is %q", got)
	}
	if exists(m.in("home/ran")) {
		t.Error("the workspace's git ran outside the sandbox")
	}
}
