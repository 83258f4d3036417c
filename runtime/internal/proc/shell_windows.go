package proc

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func findShell() (string, error) {
	for _, name := range shellCandidates() {
		if path, err := exec.LookPath(name); err == nil && !isWSL(path) {
			return path, nil
		}
	}
	return "", errors.New("shell commands need a POSIX shell, and none was found (WSL's does not count)\n" +
		"  install Git for Windows with: winget install Git.Git")
}

// shellCandidates prefers Git's bin\bash.exe, which puts the Unix tools on PATH.
func shellCandidates() []string {
	var roots []string
	if git, err := exec.LookPath("git"); err == nil {
		up := filepath.Dir(filepath.Dir(git)) // git is in cmd, bin or mingw64\bin
		roots = append(roots, up, filepath.Dir(up))
	}
	for _, install := range [][2]string{{"ProgramFiles", "Git"}, {"ProgramFiles(x86)", "Git"}, {"LocalAppData", `Programs\Git`}} {
		if base := os.Getenv(install[0]); base != "" {
			roots = append(roots, filepath.Join(base, install[1]))
		}
	}
	var names []string
	for _, root := range roots {
		names = append(names, filepath.Join(root, "bin", "bash.exe"))
	}
	return append(names, "bash.exe", "sh.exe")
}

// isWSL recognises the stubs that run a command in a Linux virtual machine,
// where other paths apply and the Job Object does not.
func isWSL(path string) bool {
	switch strings.ToLower(filepath.Base(filepath.Dir(path))) {
	case "system32", "sysnative", "windowsapps":
		return true
	}
	return false
}
