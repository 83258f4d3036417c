package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

var (
	// systemPath is long, and its links stay within the system.
	systemPath = []string{"/usr/bin", "/usr/sbin", "/bin", "/sbin"}
	// installationSigns show that the folder above a bin is a toolchain, and not a
	// project that has one.
	installationSigns = strings.Fields("conda-meta pyvenv.cfg pkg/tool include/node lib/rustlib lib/modules")
	// installationParts are taken from such a folder in any case.
	installationParts = strings.Fields("lib lib64 libexec include")
)

// A finder finds what programs need in order to run, wherever they are installed.
type finder struct {
	env environment
	// distrusted are the folders in which an agent could have planted a link.
	distrusted []string
}

// onPath returns the folders of PATH, and what the links in them lead to.
func (f finder) onPath() []string {
	var found []string
	seen := map[string]bool{}
	for _, dir := range f.env.expand([]string{"$PATH"}) {
		dir, ok := realpath.Resolve(dir, f.distrusted...)
		if !ok || seen[dir] || slices.Contains(systemPath, dir) || f.env.coversHome(dir) {
			continue
		}
		seen[dir] = true
		found = append(append(found, dir), f.around(dir)...)
		entries, _ := os.ReadDir(dir) // PATH often names folders that are gone
		for _, entry := range entries {
			if entry.Type() != fs.ModeSymlink {
				continue
			}
			if file := f.file(filepath.Join(dir, entry.Name())); file != "" && filepath.Dir(file) != dir {
				found = append(append(found, file), f.around(filepath.Dir(file))...)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (f finder) commands(commands [][]string) []string {
	var found []string
	for _, command := range commands {
		for i, word := range command {
			if i == 0 && !filepath.IsAbs(word) {
				word = f.env.find(word)
			}
			if file := f.file(word); file != "" {
				found = append(append(found, file), f.around(filepath.Dir(file))...)
			}
		}
	}
	return found
}

// file returns the regular file that a path leads to, or "".
func (f finder) file(path string) string {
	path, ok := realpath.Resolve(path, f.distrusted...)
	if info, err := os.Stat(path); !ok || err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

// around returns the installation that a folder of programs belongs to.
func (f finder) around(dir string) []string {
	const packages = "/node_modules/"
	if before, _, ok := strings.Cut(dir+"/", packages); ok {
		return []string{filepath.Clean(before + packages)}
	}
	if name := filepath.Base(dir); name != "bin" && name != "sbin" {
		return nil
	}
	prefix := filepath.Dir(dir)
	shared := f.env.coversHome(prefix) || filepath.Base(prefix) == ".local"
	if !shared && slices.ContainsFunc(installationSigns, func(sign string) bool { return exists(filepath.Join(prefix, sign)) }) {
		return []string{prefix}
	}
	parts := []string{dir}
	for _, part := range installationParts {
		parts = append(parts, filepath.Join(prefix, part))
	}
	return parts
}
