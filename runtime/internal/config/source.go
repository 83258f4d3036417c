package config

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A Source is the text of an org file, and of each file that it takes text from, by
// absolute path.
type Source map[string]string

// Edited lists the files that now say something else, or cannot be read.
func (s Source) Edited() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(path string) bool {
		text, err := tomlfile.ReadText(path)
		return err == nil && text == s[path]
	})
}

// read returns a file's text and keeps it. The disk is asked only for what it lacks.
func (s Source) read(name string) (string, error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	text, kept := s[path]
	if !kept {
		if text, err = tomlfile.ReadText(name); err == nil {
			s[path] = text
		}
	}
	return text, err
}

func (s Source) parse(file string) (*tomlfile.File, error) {
	text, err := s.read(file)
	if err != nil {
		return nil, err
	}
	doc, err := tomlfile.Parse(file, text)
	if err != nil {
		return nil, err
	}
	return doc, refuseCrowds(doc)
}
