// Package provider finds on this machine what a provider needs: its key, its
// login and its program. All that it knows of one comes from its manifest.
package provider

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/config"
)

// Billing says who pays for a provider's calls.
type Billing string

// The billing modes.
const (
	BilledToKey   Billing = "key"      // per use, to an API key
	BilledToLogin Billing = "login"    // as the CLI's own sign-in is, often by subscription
	NoKey         Billing = "none"     // no credential is given, as for a local server
	Scripted      Billing = "scripted" // no real model is called
)

// Access is how a provider is reached from this machine.
type Access struct {
	*config.Provider
	Billing Billing
	// KeyEnv is the variable that Key was read from. With a key command it is empty, and
	// Key works only through the provider's [Link].
	KeyEnv, Key string
	// Problems must be mended before a run starts.
	Problems []config.Problem
}

// Resolve looks for what a provider needs. It runs nothing.
func Resolve(p *config.Provider) Access {
	a := Access{Provider: p, KeyEnv: p.APIKeyEnv}
	runner := p.Runner
	// A key that merely lies in the environment must neither bill a subscriber nor
	// go to a server that is not its vendor's.
	if !p.NamesKey() && runner.Key != nil && runner.Login == nil && atVendor(p) {
		a.KeyEnv = runner.Key.Env
	}
	switch {
	case p.Script != "":
		a.Billing, a.KeyEnv = Scripted, ""
	case len(p.KeyCommand) > 0:
		a.Billing, a.Key = BilledToKey, standIn
	case a.KeyEnv != "":
		a.Billing = BilledToKey
		a.readKey()
	case OnLogin(p):
		a.Billing = BilledToLogin
	default:
		a.Billing = NoKey
	}
	if !p.Remote {
		a.findProgram()
	}
	a.checkConnection()
	return a
}

// OnLogin reports whether a provider runs on its CLI's own sign-in.
func OnLogin(p *config.Provider) bool {
	return p.Runner.Login != nil && !p.NamesKey() && p.Script == "" && atVendor(p)
}

func atVendor(p *config.Provider) bool { return p.BaseURL == "" || p.BaseURL == p.Runner.BaseURL }

func (a *Access) problem(hint, format string, args ...any) {
	a.Problems = append(a.Problems, config.Problem{Place: a.Place, Cause: fmt.Sprintf(format, args...), Hint: hint})
}

func (a *Access) readKey() {
	a.Key = strings.TrimSpace(os.Getenv(a.KeyEnv))
	hint := "set it with: export " + a.KeyEnv + "=…"
	switch {
	case a.Key == "":
		if a.APIKeyEnv == "" && slices.Contains(a.Runner.Settings, hostabi.SettingBaseURL) {
			hint += "; or, for a local server that needs no key, give the provider a base_url"
		}
		a.problem(hint, "provider %s needs a key in %s, which is not set", a.Name, a.KeyEnv)
	case !fitsHeader(a.Key):
		a.problem("copy the key again, and "+hint, "the key in %s holds a line break or a character that no key has", a.KeyEnv)
	}
}

func fitsHeader(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsControl(r) })
}

func (a *Access) checkConnection() {
	if len(a.KeyCommand) > 0 {
		if _, err := exec.LookPath(a.KeyCommand[0]); err != nil {
			a.problem("install it, or correct api_key_command", "provider %s needs the program %q for its key, which is not to be found", a.Name, a.KeyCommand[0])
		}
	}
	for _, name := range a.Variables() {
		switch value := strings.TrimSpace(os.Getenv(name)); {
		case a.Remote && slices.Contains(a.EnvFrom, name): // it is the worker's
		case value == "":
			a.problem("set it with: export "+name+"=…", "provider %s needs the variable %s, which is not set", a.Name, name)
		case !slices.Contains(a.EnvFrom, name) && strings.ContainsFunc(value, unicode.IsControl):
			a.problem("set it again, on one line", "provider %s cannot send %s in a header: it holds a line break or another control character", a.Name, name)
		}
	}
}

// Program returns the executable and leading arguments of the provider's first
// program, or nil if it has none.
func (a Access) Program() []string {
	if len(a.Command) > 0 || len(a.Runner.Grants.Programs) == 0 {
		return a.Command
	}
	return []string{a.Runner.Grants.Programs[0].Name}
}

func (a *Access) findProgram() {
	for i, program := range a.Runner.Grants.Programs {
		name, hint := program.Name, "install it, and put it on PATH"
		if program.Install != "" {
			hint = "install it with: " + program.Install
		}
		if i == 0 && len(a.Command) > 0 {
			name, hint = a.Command[0], "correct the command of provider "+a.Name+", or install that program"
		}
		if _, err := exec.LookPath(name); err != nil {
			lack := "is not on PATH"
			if strings.ContainsAny(name, `/\`) {
				lack = "is missing or not executable"
			}
			a.problem(hint, "runner %s needs the program %q, which %s", a.Runner.Name, name, lack)
		}
	}
}

// Endpoint is the base URL that the runner is given.
func (a Access) Endpoint() string { return cmp.Or(a.BaseURL, a.Runner.BaseURL) }
