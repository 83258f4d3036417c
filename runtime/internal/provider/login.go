package provider

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/plainfile"
)

// Login says whether a CLI has a sign-in of its own.
type Login string

// The states of a login.
const (
	SignedIn     Login = "signed_in"
	SignedOut    Login = "signed_out"
	LoginUnknown Login = "unknown"
)

func (e *Exam) examineLogin(ctx context.Context) {
	fix := "sign in with: " + e.Runner.Login.Fix
	signedIn, doubt := e.findLogin(ctx)
	switch {
	case signedIn:
		e.Login = SignedIn
	case doubt != nil:
		e.Login = LoginUnknown
		e.note("the login cannot be checked: %v; if there is none, %s", doubt, fix)
	default:
		e.Login = SignedOut
		if slices.Contains(e.Runner.Settings, hostabi.SettingAPIKeyEnv) {
			fix += "; or give the provider an api_key_env"
		}
		e.problem(fix, "provider %s is not signed in", e.Name)
	}
}

// findLogin looks for any sign of a login. The error says why finding none
// proves nothing.
func (e *Exam) findLogin(ctx context.Context) (bool, error) {
	login := e.Runner.Login
	home, noHome := os.UserHomeDir()
	for _, file := range login.Files {
		if noHome == nil && holdsSomething(filepath.Join(home, file)) {
			return true, nil
		}
	}
	if len(login.Args) > 0 && len(e.Programs) > 0 {
		said, err := e.probe(ctx, e.Program(), login.Args)
		if err != nil {
			return false, fmt.Errorf("%q %w", strings.Join(login.Args, " "), err)
		}
		return said.Code == 0, nil
	}
	if len(login.Files) == 0 {
		return false, errors.New("the runner knows no sign of one")
	}
	for _, name := range e.Runner.Grants.Inherit {
		if os.Getenv(name) != "" {
			return false, fmt.Errorf("%s is set, and may hold it or move it", name)
		}
	}
	return false, noHome
}

// holdsSomething is false for what a program leaves when it has only been started,
// or has signed out. What is there and cannot be read gets the benefit of the doubt.
func holdsSomething(path string) bool {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return false
	case info.IsDir():
		entries, err := os.ReadDir(path)
		return err != nil || len(entries) > 0
	case !info.Mode().IsRegular():
		return true
	}
	const maxLogin = 1 << 20
	content, err := plainfile.Read(path, maxLogin)
	bare := strings.Join(strings.Fields(string(content)), "")
	return err != nil || bare != "" && bare != "{}"
}
