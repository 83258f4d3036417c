//go:build unix

package proc

import (
	"errors"
	"os/exec"
)

func findShell() (string, error) {
	for _, name := range []string{"bash", "/bin/bash", "sh", "/bin/sh"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("shell commands need bash or sh, and neither is on PATH or in /bin\n  install bash")
}
