// Package scaffold makes the source of a new plugin, which builds with only Go: the
// SDK and the libraries that it needs come along, in third_party.
package scaffold

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/internal/preset"
)

//go:embed all:templates
var templates embed.FS

// Kinds are those of runner that there is a scaffold for, the default first.
var Kinds = []string{string(hostabi.KindCLI), string(hostabi.KindAPI)}

// A Plugin is one that is yet to be written.
type Plugin struct {
	// Name is that of its runner, and Kind one of [Kinds].
	Name, Kind string
}

var (
	runnerName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)
	separators = regexp.MustCompile(`[ .]+`)
)

// NameFor suggests a name for the runner in a folder. It may not be valid.
func NameFor(folder string) string { return separators.ReplaceAllString(strings.ToLower(folder), "-") }

// Files returns all of the plugin's folder.
func (p Plugin) Files() ([]preset.File, error) {
	if !slices.Contains(Kinds, p.Kind) {
		return nil, fmt.Errorf("there is no kind of runner %q\n  use --kind cli to drive a program, or --kind api to call a model's endpoint", p.Kind)
	}
	if !runnerName.MatchString(p.Name) {
		return nil, fmt.Errorf("a runner cannot be named %q\n  choose with --name: a lower-case letter, then lower-case letters, digits, - and _", p.Name)
	}
	modules, err := thirdParty()
	if err != nil {
		return nil, err
	}
	data := struct {
		Plugin
		Modules []module
	}{p, modules}

	var files []preset.File
	for _, set := range []string{"templates/common", "templates/" + p.Kind} {
		sources, err := readTree(templates, set)
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			content, err := render(source, data)
			if err != nil {
				return nil, err
			}
			files = append(files, preset.File{Path: strings.TrimSuffix(source.Path, ".tmpl"), Content: content})
		}
	}
	for _, m := range modules {
		for _, f := range m.files {
			files = append(files, preset.File{Path: path.Join(m.Folder(), f.Path), Content: f.Content})
		}
	}
	return files, nil
}

// render has delimiters of its own, since Go's literals are full of braces.
func render(source preset.File, data any) ([]byte, error) {
	t, err := template.New(source.Path).Delims("«", "»").Parse(string(source.Content))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, data)
	return out.Bytes(), err
}

// readTree returns the files below root, with paths that start there.
func readTree(tree fs.FS, root string) (files []preset.File, err error) {
	err = fs.WalkDir(tree, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		files = append(files, preset.File{Path: strings.TrimPrefix(name, root+"/"), Content: content})
		return err
	})
	return files, err
}
