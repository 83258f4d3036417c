package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

var errOutside = errors.New("it is outside the workspace")

// Locate returns where a path leads: relative to the workspace, separated by
// slashes and free of links. The path need not exist. It is an error if it
// leads out of the workspace.
func (p *Policy) Locate(path string) (string, error) { return p.locateIn(p.workspace, path) }

// Relative is [Policy.Locate] for a caller that needs no reason.
func (p *Policy) Relative(path string) (rel string, inside bool) {
	rel, err := p.Locate(path)
	return rel, err == nil
}

// Annex is [Policy.Locate] for the folders given to [Policy.Reading].
func (p *Policy) Annex(path string) (dir, rel string, ok bool) {
	for _, dir := range p.annexes {
		if rel, err := p.locateIn(dir, path); err == nil {
			return dir, rel, true
		}
	}
	return "", "", false
}

func (p *Policy) locateIn(dir, path string) (string, error) {
	root, err := followLinks(dir)
	if err != nil {
		return "", err
	}
	if path, err = p.absolute(path); err != nil {
		return "", err
	}
	if path, err = followLinks(path); err != nil {
		return "", err
	}
	return below(root, path)
}

// absolute does not clean its result, since what ".." means depends on links.
func (p *Policy) absolute(path string) (string, error) {
	switch {
	case path == "":
		return "", errors.New("the path is empty")
	case strings.ContainsRune(path, 0):
		return "", errors.New("the path holds a NUL character")
	case filepath.IsAbs(path):
		return path, nil
	case path == "~" || path[0] == '~' && os.IsPathSeparator(path[1]):
		home, err := os.UserHomeDir()
		return home + path[1:], err
	case os.IsPathSeparator(path[0]) || filepath.VolumeName(path) != "":
		return "", errOutside // Windows: relative to a drive, not to the workspace
	}
	return p.workspace + string(filepath.Separator) + path, nil
}

func followLinks(path string) (string, error) {
	resolved, ok := realpath.Resolve(path)
	if !ok {
		return "", fmt.Errorf("it leads through more than %d links", realpath.MaxLinks)
	}
	return resolved, nil
}

// below makes path relative to root. Neither holds a link.
func below(root, path string) (string, error) {
	if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), nil
	}
	// One folder may have several spellings, such as in another letter case.
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) && sameFile(dir, root) {
			return filepath.ToSlash(rel), nil
		}
	}
	return "", errOutside
}

func sameFile(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// ignoresCase reports whether the file system at dir takes names that differ in
// letter case for one. It tries a name in the nearest folder that has any.
func ignoresCase(dir string) bool {
	for ; ; dir = filepath.Dir(dir) {
		for _, entry := range someEntries(dir) {
			if upper, lower := strings.ToUpper(entry.Name()), strings.ToLower(entry.Name()); upper != lower {
				return sameFile(filepath.Join(dir, upper), filepath.Join(dir, lower))
			}
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

func someEntries(dir string) []fs.DirEntry {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	entries, _ := f.ReadDir(16) // whatever was read will do
	return entries
}
