package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

// Plugin is the folder of the modules that the user has approved under one name.
type Plugin string

// Plugin returns the folder for a plugin of the org.
func (o Org) Plugin(name string) Plugin {
	return Plugin(filepath.Join(o.dir, "plugins", roleFile(name)))
}

// PluginsLock is the file to hold while the org's plugins are changed.
func (o Org) PluginsLock() string { return filepath.Join(o.dir, "plugins.lock") }

func (p Plugin) version(digest string) string {
	return filepath.Join(string(p), strings.Replace(digest, ":", "-", 1))
}

// Module is the file of the module with a digest.
func (p Plugin) Module(digest string) string { return filepath.Join(p.version(digest), "module.wasm") }

func (p Plugin) grantsFile(digest string) string {
	return filepath.Join(p.version(digest), "grants.json")
}

// Approve keeps a module, and then the grants that the user has given it.
func (p Plugin) Approve(digest string, module []byte, grants []string) error {
	if err := os.MkdirAll(p.version(digest), 0o700); err != nil {
		return err
	}
	if err := atomicfile.Write(p.Module(digest), module, 0o600); err != nil {
		return err
	}
	return atomicfile.WriteJSON(p.grantsFile(digest), grants)
}

// Approved returns the grants that the user has given a module, or nil.
func (p Plugin) Approved(digest string) []string {
	var grants []string
	if atomicfile.ReadJSON(p.grantsFile(digest), &grants) != nil {
		return nil // approving it again mends that
	}
	return grants
}

// LastApproved is like [Plugin.Approved], for whichever module was approved last.
func (p Plugin) LastApproved() (grants []string) {
	entries, _ := os.ReadDir(string(p)) // there may be none
	var last time.Time
	for _, entry := range entries {
		if info, err := os.Stat(p.grantsFile(entry.Name())); err == nil && info.ModTime().After(last) {
			last, grants = info.ModTime(), p.Approved(entry.Name())
		}
	}
	return grants
}

// Withdraw deletes all modules and their approvals, except for those with some digests.
func (p Plugin) Withdraw(except ...string) error {
	if len(except) == 0 {
		return os.RemoveAll(string(p))
	}
	entries, err := os.ReadDir(string(p))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		dir := filepath.Join(string(p), entry.Name())
		if !slices.ContainsFunc(except, func(digest string) bool { return p.version(digest) == dir }) {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}
	return err
}
