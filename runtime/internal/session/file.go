package session

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/agentrt/agentrt/hostabi"
)

// writeFile acts at once, so that a refusal reaches the plugin in order and the
// file is there for a process spawned in the same step.
func (s *Session) writeFile(a hostabi.WriteFile) error {
	if !s.cfg.Runner.Grants.Files {
		return errors.New("the manifest does not ask to write files")
	}
	name, err := filepath.Localize(a.Path)
	if err != nil {
		return errors.New("the path must lie within the private folder")
	}
	if err := os.MkdirAll(s.cfg.Open.Private, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(s.cfg.Open.Private)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return root.WriteFile(name, a.Body, 0o600)
}
