package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/plainfile"
	"github.com/agentrt/agentrt/runtime/internal/realpath"
)

// repository returns the checkout that a shared workspace lies in, and the folders
// that a commit there writes. A repository of the whole home folder does not count.
func repository(workspace string, env environment) (checkout string, gitDirs []string) {
	for dir := realpath.Of(workspace); !env.coversHome(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dotGit := filepath.Join(dir, ".git")
		switch info, err := os.Lstat(dotGit); {
		case err != nil:
		case info.Mode().IsRegular():
			return dir, linkedGitDirs(dir)
		case info.IsDir() && exists(filepath.Join(dotGit, "HEAD")):
			return dir, []string{dotGit}
		default:
			return "", nil
		}
	}
	return "", nil
}

var (
	gitDirLine   = regexp.MustCompile(`^gitdir: (.+)`)
	firstLine    = regexp.MustCompile(`^(.+)`)
	worktreeLine = regexp.MustCompile(`(?m)^\s*worktree = (.+)`)
)

// linkedGitDirs follows the .git file of a linked worktree or a submodule. An agent
// can write that file, so it counts only if the folder that it names points back.
func linkedGitDirs(checkout string) []string {
	gitDir := pathIn(checkout, ".git", gitDirLine)
	switch above := filepath.Dir(gitDir); {
	case gitDir == "":
	case filepath.Base(above) == "worktrees" && pathIn(gitDir, "gitdir", firstLine) == filepath.Join(checkout, ".git"):
		if common := filepath.Dir(above); exists(filepath.Join(common, "HEAD")) {
			return []string{common}
		}
	case pathIn(gitDir, "config", worktreeLine) == checkout:
		return []string{gitDir}
	}
	return nil
}

// pathIn returns the path that a file gives, which may be relative to its folder.
func pathIn(dir, file string, line *regexp.Regexp) string {
	file = filepath.Join(dir, file)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := plainfile.Read(file, maxSettings)
	match := line.FindSubmatch(text)
	if match == nil {
		return ""
	}
	path := strings.TrimSpace(string(match[1]))
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return realpath.Of(path)
}
