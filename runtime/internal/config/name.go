package config

import (
	"path/filepath"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// Name returns the name of the org in a file, without checking the rest of it. A
// file that cannot be read gives the default.
func Name(file string) string {
	if doc, err := tomlfile.Read(file); err == nil {
		if name := doc.Get("name").Word(""); name != "" {
			return name
		}
	}
	if path, err := filepath.Abs(file); err == nil {
		file = path
	}
	return defaultName(file)
}

func defaultName(file string) string {
	base := filepath.Base(file)
	if strings.EqualFold(base, "org.toml") {
		if folder := filepath.Base(filepath.Dir(file)); folder != string(filepath.Separator) {
			return folder
		}
	}
	return strings.TrimSuffix(base, filepath.Ext(base))
}
