package wasm

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

// A person approves a manifest's grants by reading them. So each must mean what it seems
// to, and there must not be so many that one could hide among them.
const (
	maxRunners = 64
	maxGrants  = 256 // of one runner
)

// maxContextSources bounds requests that the host makes all at once.
const maxContextSources = 16

// A counted repeat would be compiled as that many copies, at the start of every process.
// A space at the end of a name would not be seen.
const pathParts = `(?:/[\w.@+ -]*[\w.@+-])*`

var (
	variableName = regexp.MustCompile(`^[A-Za-z_]\w{0,127}$`)
	programName  = regexp.MustCompile(`^(?:\w[\w.+-]{0,127})?$`)
	// pathPattern leaves out the ways in which a shell can cut, join or escape a name.
	pathPattern = regexp.MustCompile(`^(?:\$\w+|\$\{\w+(?::-(?:\$\w+)?` + pathParts + `)?\})?` + pathParts + `/?$`)
	dotParts    = regexp.MustCompile(`/\.\.?(?:[/}]|$)`)
	hostName    = regexp.MustCompile(`^[\w.:\[\]-]+$`)
)

func checkGrants(r hostabi.Runner) error {
	g := r.Grants
	variables, paths, programs := slices.Concat(g.Env, g.Inherit), slices.Concat(g.Reads, g.Writes), []string{}
	var signs []string
	for _, program := range g.Programs {
		programs = append(programs, program.Name)
	}
	if r.Key != nil {
		variables = slices.Concat(variables, r.Key.Variables, given(r.Key.Env))
	}
	if r.Login != nil {
		paths, signs = slices.Concat(paths, r.Login.Reads, r.Login.Writes), r.Login.Files
	}
	if n := len(variables) + len(paths) + len(programs) + len(g.Origins); n > maxGrants {
		return fmt.Errorf("it asks for %d grants, where the limit is %d", n, maxGrants)
	}
	if n := len(r.ContextSources); n > maxContextSources {
		return fmt.Errorf("it has %d context sources, where the limit is %d", n, maxContextSources)
	}
	return errors.Join(
		checkEach(given(r.BaseURL, r.GatewayURL), isEndpoint, "an http or https URL with an ASCII host and no user name"),
		checkEach(g.Origins, isOrigin, "an origin such as https://example.com"),
		checkEach(variables, variableName.MatchString, "the name of an environment variable"),
		checkEach(programs, programName.MatchString, "the name of a program on PATH"),
		checkEach(paths, isPath, `a path such as "$HOME/.tool/" or "${TOOL_HOME:-$HOME/.tool}/", without ".."`),
		checkEach(signs, fs.ValidPath, "a path within the home folder"),
	)
}

func given(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func checkEach(texts []string, valid func(string) bool, what string) error {
	for _, text := range texts {
		if !valid(text) {
			return fmt.Errorf("%q is not %s", text, what)
		}
	}
	return nil
}

func isEndpoint(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.User == nil && len(u.Host) <= 260 && hostName.MatchString(u.Host)
}

func isOrigin(text string) bool {
	_, host, _ := strings.Cut(text, "://")
	return isEndpoint(text) && hostName.MatchString(host)
}

func isPath(pattern string) bool {
	return pattern != "" && len(pattern) <= 512 && pathPattern.MatchString(pattern) && !dotParts.MatchString(pattern)
}
