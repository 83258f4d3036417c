package home

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Org is the folder of one org file's state.
type Org struct {
	// ID tells the org from every other on the machine.
	ID  string
	dir string
}

// For returns the state folder of an org file, which need not exist any more. It
// creates nothing.
func For(home, file string) (Org, error) {
	path, err := filepath.Abs(file)
	if err != nil {
		return Org{}, err
	}
	// Every way of naming the file must lead to one store, and so to one lock.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	} else if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	} else if !errors.Is(err, os.ErrNotExist) {
		return Org{}, err
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		path = strings.ToLower(path)
	}
	sum := sha256.Sum256([]byte(path))
	id := label(path) + "-" + hex.EncodeToString(sum[:4])
	return Org{ID: id, dir: filepath.Join(home, "orgs", id)}, nil
}

// label lets a person recognise an org's folder.
func label(path string) string {
	const longest = 24
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if name == "org" {
		name = filepath.Base(filepath.Dir(path))
	}
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	if name = strings.Trim(name[:min(len(name), longest)], "-"); name == "" {
		return "org"
	}
	return name
}

// Make creates the folder, private to the user.
func (o Org) Make() error { return os.MkdirAll(o.dir, 0o700) }

// Store is the folder of the org's store.
func (o Org) Store() string { return filepath.Join(o.dir, "store") }

// Run is the folder of what a run keeps outside the store.
func (o Org) Run(id string) Run { return Run(filepath.Join(o.dir, "runs", id)) }

// RunFolders returns the ids of the runs that have one.
func (o Org) RunFolders() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(o.dir, "runs"))
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.Name()
	}
	return ids, err
}
