// Command rebuild makes the files that runtime/internal/builtin embeds. The same sources
// and Go release give the same bytes on any machine. Run it from the top of the
// repository, as "make plugins" does.
package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// The files that it writes, and their folder from the top of the repository.
const (
	embedding   = "runtime/internal/builtin"
	moduleFile  = "module.wasm.gz"
	digestFile  = "module.digest"
	sourcesFile = "module.sources"
)

var buildFlags = []string{"-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid="}

func main() {
	if err := rebuild("plugins/builtin", embedding); err != nil {
		fmt.Fprintln(os.Stderr, "rebuilding the built-in module:", err)
		os.Exit(1)
	}
}

// rebuild builds the package in dir/module, and writes the results into out.
func rebuild(dir, out string) error {
	sources, err := hashSources(dir)
	if err != nil {
		return err
	}
	module, err := build(dir)
	if err != nil {
		return err
	}
	compressed, err := compress(module)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(out, moduleFile), compressed, 0o644); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(out, digestFile), fmt.Appendf(nil, "sha256:%x\n", sha256.Sum256(module)), 0o644); err != nil {
		return err
	}
	// This comes last, so that an interrupted rebuild does not look current.
	return os.WriteFile(filepath.Join(out, sourcesFile), []byte(sources), 0o644)
}

func build(dir string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "agentrt-plugins-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	out := filepath.Join(scratch, "module.wasm")
	if _, err := goTool(dir, slices.Concat([]string{"build", "-o", out}, buildFlags, []string{"./module"})...); err != nil {
		return nil, err
	}
	return os.ReadFile(out)
}

// compress writes neither a name nor a time into the header.
func compress(module []byte) ([]byte, error) {
	var out bytes.Buffer
	w, err := gzip.NewWriterLevel(&out, gzip.BestCompression)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(module)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

// goTool runs go for wasip1, without the variables that would change its output.
func goTool(dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(),
		"GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-mod=readonly", "GOWASM=", "GOEXPERIMENT=")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}
