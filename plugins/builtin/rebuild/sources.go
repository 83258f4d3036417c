package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A goPackage is what go list says of one package.
type goPackage struct {
	ImportPath, Dir             string
	GoFiles, SFiles, EmbedFiles []string
	Module                      *goModule // nil in the standard library
}

type goModule struct {
	Path, Version string
	Replace       *goModule
}

// hashSources sums up, in one line, all that the package in dir/module is built
// from. The standard library is left out, so that the result holds for another Go
// release, as it does for another folder and for other line ends.
func hashSources(dir string) (string, error) {
	listing, err := goTool(dir, "list", "-deps", "-json=ImportPath,Dir,GoFiles,SFiles,EmbedFiles,Module", "./module")
	if err != nil {
		return "", err
	}
	inputs := slices.Clone(buildFlags)
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p goPackage
		if err := decoder.Decode(&p); err != nil {
			return "", fmt.Errorf("reading the output of go list: %w", err)
		}
		more, err := p.inputs()
		if err != nil {
			return "", err
		}
		inputs = append(inputs, more...)
	}
	slices.Sort(inputs)
	return fmt.Sprintf("sha256:%x\n", sha256.Sum256([]byte(strings.Join(inputs, "\n")))), nil
}

// inputs names a dependency by its version, and any other package by its files.
func (p goPackage) inputs() ([]string, error) {
	module := p.Module
	if module == nil {
		return nil, nil
	}
	if module.Replace != nil {
		module = module.Replace
	}
	if module.Version != "" {
		return []string{p.ImportPath + " " + module.Path + "@" + module.Version}, nil
	}
	var inputs []string
	for _, name := range slices.Concat(p.GoFiles, p.SFiles, p.EmbedFiles) {
		text, err := os.ReadFile(filepath.Join(p.Dir, name))
		if err != nil {
			return nil, err
		}
		sum := sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
		inputs = append(inputs, fmt.Sprintf("%s/%s %x", p.ImportPath, filepath.ToSlash(name), sum))
	}
	return inputs, nil
}
