package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentrt/agentrt/runtime/internal/policy"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

const everything = "**"

// policySettings are [policy.Rules] that remember their keys.
type policySettings struct {
	read, write           setting[[]string]
	shell                 setting[policy.Decision]
	shellAllow, shellDeny setting[[]string]
	git                   setting[policy.GitLevel]
	web, env              setting[[]string]
	sandbox               Sandbox
	trust                 setting[bool]
	// servers come from the tools key.
	servers []*MCPServer
}

func defaultPolicy() (p policySettings) {
	p.read.value = []string{everything}
	p.write.value = []string{everything}
	p.sandbox = defaultSandbox()
	p.git.value = policy.GitCommit
	return p
}

// readPolicy lays a policy table over an inherited one, key by key.
func readPolicy(t *tomlfile.Value, p policySettings) policySettings {
	p.read.override(t.Get("read"), readGlobs)
	p.write.override(t.Get("write"), readGlobs)
	if p.sandbox = readSandbox(t, p.sandbox); p.shell.from == nil {
		p.shell.value = p.sandbox.defaultShell()
	}
	p.shell.override(t.Get("shell"), readDecision)
	p.shellAllow.override(t.Get("shell_allow"), readShellPatterns)
	p.shellDeny.override(t.Get("shell_deny"), readShellPatterns)
	p.git.override(t.Get("git"), readGitLevel)
	p.trust.override(t.Get("trust_workspace"), func(v *tomlfile.Value) bool { return v.Bool(false) })
	p.web.override(t.Get("web"), readHosts)
	p.env.override(t.Get("env"), func(v *tomlfile.Value) []string { return each(v, readVariableName) })
	return p
}

func (p policySettings) rules() policy.Rules {
	var servers []string
	for _, s := range p.servers {
		servers = append(servers, s.Name)
	}
	return policy.Rules{
		Servers:        servers,
		Read:           p.read.value,
		Write:          p.write.value,
		Shell:          p.shell.value,
		ShellAllow:     p.shellAllow.value,
		ShellDeny:      p.shellDeny.value,
		Git:            p.git.value,
		Web:            p.web.value,
		Env:            p.env.value,
		TrustWorkspace: p.trust.value,
	}
}

// settingsOf is the inverse of rules, as far as restrictions go.
func settingsOf(r policy.Rules) (p policySettings) {
	p.read.value, p.write.value, p.shell.value, p.shellDeny.value = r.Read, r.Write, r.Shell, r.ShellDeny
	p.git.value = r.Git
	return p
}

func readDecision(v *tomlfile.Value) policy.Decision {
	return oneOf(v, policy.Ask, policy.Allow, policy.Ask, policy.Deny)
}

func readGitLevel(v *tomlfile.Value) policy.GitLevel {
	return oneOf(v, policy.GitCommit, policy.GitNone, policy.GitRead, policy.GitCommit, policy.GitPush)
}

func readHosts(list *tomlfile.Value) []string {
	return each(list, func(v *tomlfile.Value) string {
		host := v.Word("")
		if err := policy.CheckHost(host); err != nil && v.OK() {
			v.Fail(fmt.Sprintf("the host %q in %s could never match", host, v.Name()), err.Error())
		}
		return host
	})
}

// maxShellPattern is a limit because the shell parser goes as deep as a pattern nests.
const maxShellPattern = 4 << 10

func readShellPatterns(list *tomlfile.Value) []string {
	return each(list, func(v *tomlfile.Value) string {
		pattern := v.Word("")
		if len(pattern) > maxShellPattern {
			v.Fail(fmt.Sprintf("a pattern in %s is over %d KiB", v.Name(), maxShellPattern>>10), "keep its first words, and write * for the rest")
			return ""
		}
		if err := policy.CheckPattern(pattern); err != nil && v.OK() {
			v.Fail(fmt.Sprintf("the pattern %q in %s could never match", pattern, v.Name()), err.Error())
		}
		return pattern
	})
}

func readGlobs(list *tomlfile.Value) []string { return each(list, readGlob) }

var (
	absoluteGlob = regexp.MustCompile(`^(/|~/|~$|[A-Za-z]:[/\\])`)
	// A backslash may escape a bracket or brace. Any other is a Windows separator.
	separatorBackslash = regexp.MustCompile(`\\([^\[\]{}]|$)`)
)

func readGlob(v *tomlfile.Value) string {
	written := v.Word("")
	if !v.OK() {
		return ""
	}
	fail := func(fault, hint string) { v.Fail(fmt.Sprintf("the glob %q in %s %s", written, v.Name(), fault), hint) }
	glob := strings.TrimPrefix(written, "./")
	if strings.HasSuffix(written, "/") {
		glob += everything
	}
	switch oversize := policy.CheckGlobSize(glob); {
	case oversize != nil:
		v.Fail(fmt.Sprintf("a glob in %s %v", v.Name(), oversize), "write it as several simpler ones")
	case absoluteGlob.MatchString(glob), slices.Contains(strings.Split(glob, "/"), ".."):
		fail("leaves the workspace", `write it from the workspace's folder, without "..", such as "src/**"`)
	case separatorBackslash.MatchString(glob), strings.ContainsFunc(glob, unicode.IsControl):
		fail("has a backslash", `separate folders with forward slashes on every system, as in "src/**"`)
	case strings.HasPrefix(glob, "!"):
		fail("cannot exclude files", "list only what is allowed")
	case glob == ".":
		fail("matches no file", `write "**" for the whole workspace`)
	case !doublestar.ValidatePattern(glob):
		fail("is not valid", "close each [ and {")
	}
	return glob
}
