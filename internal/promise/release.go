// Package promise helps tests to hold today's code to what earlier releases offered and stored.
//
// Each release that added something has a folder in testdata, which never changes again. A
// test compares with all of them. Given -release NAME it also writes what that folder lacks.
package promise

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

var recording = flag.String("release", "", "write the fixtures that this release's folder lacks")

// A Release is the folder of one release's fixtures.
type Release string

// Releases returns them all.
func Releases(t testing.TB) []Release {
	t.Helper()
	root, err := os.Getwd()
	for ; err == nil && root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			break
		}
	}
	folder := filepath.Join(root, "internal", "promise", "testdata")
	entries, _ := os.ReadDir(folder) // that there are none is reported
	var releases []Release
	for _, entry := range entries {
		if entry.IsDir() {
			releases = append(releases, Release(filepath.Join(folder, entry.Name())))
		}
	}
	if len(releases) == 0 {
		t.Fatalf("there is no release in %s", folder)
	}
	return releases
}

// Name is such as "v1".
func (r Release) Name() string { return filepath.Base(string(r)) }

// Path is where a fixture is kept. Its name has forward slashes.
func (r Release) Path(name string) string { return filepath.Join(string(r), filepath.FromSlash(name)) }

// Lacks reports whether this is the release being recorded, and it has no such fixture yet.
func (r Release) Lacks(name string) bool {
	_, err := os.Stat(r.Path(name))
	return r.Name() == *recording && errors.Is(err, fs.ErrNotExist)
}

// Record writes a fixture if the release [Release.Lacks] it.
func (r Release) Record(name string, content func() ([]byte, error)) error {
	if !r.Lacks(name) {
		return nil
	}
	data, err := content()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(r.Path(name)), 0o755)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(r.Path(name), data, 0o644)
}

// Fixture returns what a release kept under a name. While that is recorded, it is now.
func (r Release) Fixture(name string, now []byte) ([]byte, error) {
	if err := r.Record(name, func() ([]byte, error) { return now, nil }); err != nil {
		return nil, err
	}
	return os.ReadFile(r.Path(name))
}
