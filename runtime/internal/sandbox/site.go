package sandbox

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

// A Site is what the sandboxes of one run share.
type Site struct {
	// State are agentrt's own folders, which no sandbox sees.
	State []string
	// Authorities is the one folder in those that every sandbox may read.
	Authorities string
	// Workspace is the folder that the org file names, whatever its mode.
	Workspace string
	// ID tells the run from every other on the machine.
	ID string

	mu     sync.Mutex
	copied []settingsCopy
}

// root holds the run's temporary folders. It is not in the state folder, whose
// path would leave no room for the name of a socket. Its name is fixed, so that a
// run that was killed clears it away the next time.
func (s *Site) root() string {
	sum := sha256.Sum256([]byte(s.ID))
	base, _ := filepath.Abs(os.TempDir())
	return filepath.Join(base, "agentrt-"+hex.EncodeToString(sum[:5]))
}

func (s *Site) temp(name string) string { return filepath.Join(s.root(), strings.ToLower(name)) }

func (s *Site) copies() string { return filepath.Join(s.root(), ".settings") }

func (s *Site) makeTemp(name string) (string, error) {
	err := os.Mkdir(s.root(), 0o700)
	if errors.Is(err, fs.ErrExist) {
		err = checkPrivate(s.root())
	}
	if err == nil {
		err = os.MkdirAll(s.temp(name), 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("the sandbox's temporary folder cannot be made: %w\n  name another place in TMPDIR", err)
	}
	return s.temp(name), nil
}

// Close removes the temporary folders. No tree may be left.
func (s *Site) Close() error {
	if checkPrivate(s.root()) == nil {
		return home.RemoveAll(s.root())
	}
	return nil
}

// hidden returns what only a grant by name lays open. Nothing in the workspace is
// among it, or no file could be added beside it.
func (s *Site) hidden(env environment) []string {
	var hidden []string
	for _, path := range slices.Concat(s.State, env.expand(credentials), env.unsafeSettings()) {
		if path = realpath.Of(path); s.inState(path) || !realpath.Within(path, realpath.Of(s.Workspace)) {
			hidden = append(hidden, path)
		}
	}
	return append(hidden, env.home())
}

func (s *Site) inState(path string) bool {
	return slices.ContainsFunc(s.State, func(dir string) bool { return realpath.Within(path, realpath.Of(dir)) })
}

// A Flaw is why a path cannot be granted as it was asked for.
type Flaw struct {
	Cause, Hint string
	// Fatal says that a run must not start. Otherwise a part of the path is granted.
	Fatal bool
}

// CheckWorkspace returns nil if roles can be confined to the workspace itself.
func (s *Site) CheckWorkspace() *Flaw {
	const orOff = `, or set sandbox = "off" under [policy]`
	workspace := realpath.Of(s.Workspace)
	if newEnvironment(os.Environ()).coversHome(workspace) {
		return &Flaw{
			Cause: fmt.Sprintf("the workspace %s holds your home folder, so the sandbox could not protect that", s.Workspace),
			Hint:  "name a project's folder as path under [workspace]" + orOff, Fatal: true,
		}
	}
	for _, dir := range s.State {
		if realpath.Within(realpath.Of(dir), workspace) {
			return &Flaw{
				Cause: fmt.Sprintf("the workspace holds agentrt's own folder %s, which the sandbox must keep from agents", dir),
				Hint:  "point AGENTRT_HOME and AGENTRT_CACHE outside the workspace" + orOff, Fatal: true,
			}
		}
	}
	return nil
}

// CheckGrant returns nil if all of a path in sandbox_read or sandbox_write can be had.
func (s *Site) CheckGrant(path string, write bool) *Flaw {
	grant, trusted := realpath.Resolve(path, realpath.Of(s.Workspace))
	switch {
	case !trusted:
		return &Flaw{Cause: path + " is not granted: it goes through a link in the workspace, which an agent could change", Hint: "name the place that the link leads to"}
	case s.inState(grant):
		return &Flaw{Cause: path + " is in agentrt's own folder, which no agent may reach", Hint: "remove it from the list", Fatal: true}
	case !exists(grant):
		return &Flaw{Cause: path + " does not exist, so it grants nothing", Hint: "create it, or correct the path: a relative one starts at this file's folder"}
	}
	env := newEnvironment(os.Environ())
	for _, hole := range s.hidden(env) {
		if hole == grant || !realpath.Within(hole, grant) {
			continue
		}
		cause := fmt.Sprintf("%s is granted without %s, or any other folder of agentrt's or of credentials", path, env.abbreviate(hole))
		if write {
			cause += "; on Linux nothing can be added to the folders on the way to those"
		}
		return &Flaw{Cause: cause, Hint: "name only the folders that the work needs"}
	}
	return nil
}
