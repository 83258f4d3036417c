// Package preset reads the folder configs: the orgs that "agentrt init" writes, and the
// tables that keep vendors' names out of the host's code.
package preset

import (
	"bytes"
	"io/fs"
	"strings"
	"text/template"

	"github.com/BurntSushi/toml"

	"github.com/agentrt/agentrt/configs"
)

// A File is part of a template. Its path has slashes, and is relative to the
// folder of the org file.
type File struct {
	Path    string
	Content []byte
}

// Demo returns an org that runs on a scripted model, with all that it needs.
func Demo() ([]File, error) {
	var files []File
	err := fs.WalkDir(configs.Files(), "demo", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(configs.Files(), path)
		files = append(files, File{strings.TrimPrefix(path, "demo/"), content})
		return err
	})
	return files, err
}

// A Setting is what an org is written for.
type Setting struct {
	Runner string
	// Model is empty to leave the choice to the runner.
	Model string
	// GuardsWrites says that the runner can keep to a policy's write globs.
	GuardsWrites bool
	// Sandboxed says that the machine confines commands, so that they run unasked.
	Sandboxed bool
	Project
}

// Org returns the org of a template: team, solo, coding, research or nightly.
func Org(name string, s Setting) ([]File, error) {
	org, err := template.ParseFS(configs.Files(), "orgs/"+name+".toml.tmpl", "orgs/runner.tmpl")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := org.Execute(&text, s); err != nil {
		return nil, err
	}
	return []File{{"org.toml", text.Bytes()}}, nil
}

// Models returns, by runner, a model for those that must be given one.
func Models() (map[string]string, error) {
	var models map[string]string
	_, err := toml.DecodeFS(configs.Files(), "orgs/models.toml", &models)
	return models, err
}
