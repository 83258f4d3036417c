// Command packaging writes what the packages hold beside the program: docs, completions,
// man pages and the notices of all that is linked in. It replaces the folder that
// it is given. Run it from the top of the repository, as "make dist" does.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const programPackage = "./cmd/agentrt"

// completions names each script as its shell expects.
var completions = map[string]string{"bash": "agentrt.bash", "zsh": "_agentrt", "fish": "agentrt.fish", "powershell": "agentrt.ps1"}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: packaging DIR")
		os.Exit(2)
	}
	if err := writeShare(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "preparing the packages:", err)
		os.Exit(1)
	}
}

func writeShare(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "agentrt-packaging-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	program := filepath.Join(scratch, "agentrt.exe") // Windows needs the ending, and no other system minds
	if _, err := output(exec.Command("go", "build", "-ldflags=-s -w", "-o", program, programPackage)); err != nil {
		return err
	}

	for shell, name := range completions {
		script, err := output(exec.Command(program, "completion", shell))
		if err != nil {
			return err
		}
		if err := write(filepath.Join(dir, "completions", name), script); err != nil {
			return err
		}
	}
	if err := writeManual(program, filepath.Join(scratch, "man"), filepath.Join(dir, "man", "man1")); err != nil {
		return err
	}
	if err := writeDocs(dir); err != nil {
		return err
	}
	text, err := notices()
	if err != nil {
		return err
	}
	return write(filepath.Join(dir, "NOTICES.txt"), text)
}

// writeManual compresses the pages, as Debian and Fedora keep them.
func writeManual(program, scratch, dir string) error {
	if _, err := output(exec.Command(program, "help", "--man", scratch)); err != nil {
		return err
	}
	pages, err := os.ReadDir(scratch)
	if err != nil {
		return err
	}
	for _, page := range pages {
		text, err := os.ReadFile(filepath.Join(scratch, page.Name()))
		if err != nil {
			return err
		}
		var compressed bytes.Buffer
		w := gzip.NewWriter(&compressed)
		_, err = w.Write(text)
		if err := errors.Join(err, w.Close()); err != nil {
			return err
		}
		if err := write(filepath.Join(dir, page.Name()+".gz"), compressed.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return out, nil
}
