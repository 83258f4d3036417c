package config

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A Plugin is a module of runners that the file adds to the built-in ones.
type Plugin struct {
	Name  string
	Place Place
	// Source is its path or URL as the file has it. Path is absolute, or empty for a URL.
	Source, Path string
	// Replaces are the built-in runners whose names it may take.
	Replaces []string
}

// ReadPlugins returns the plugins of an org file. They decide which runners there are,
// so it looks for no mistake in the other keys. With an error it returns those that it
// could make out.
func ReadPlugins(source Source, file string) ([]*Plugin, error) {
	doc, err := source.parse(file)
	if err != nil {
		return nil, err
	}
	return PluginsOf(doc)
}

// PluginsOf is [ReadPlugins] for a file that has been parsed.
func PluginsOf(doc *tomlfile.File) ([]*Plugin, error) {
	doc.Root().Entries() // so that no other key is unknown
	plugins := readPlugins(doc.Get("plugins"))
	return plugins, doc.Err()
}

func readPlugins(t *tomlfile.Value) []*Plugin {
	plugins := directory[*Plugin]{noun: "plugin"}
	plugins.readAll(t, readPlugin)
	return plugins.items
}

func readPlugin(t *tomlfile.Value) *Plugin {
	path, address := t.Get("path"), t.Get("url")
	if t.IsSet() && !path.IsSet() && !address.IsSet() {
		path.Missing(fmt.Sprintf("plugin %s has no path or url", t.Key()), `add path = "NAME.wasm", or url = "https://…" or "oci://…"`)
	}
	exclusive(path, address, "keep one of them: a plugin comes from either a file or a server")
	p := &Plugin{Name: t.Key(), Place: t.Place(), Source: address.Word(path.Word("")), Path: path.Path()}
	if fault := PluginURLFault(p.Source); address.OK() && fault != "" {
		address.Fail(address.Name()+" "+fault, PluginURLHint)
	}
	p.Replaces = each(t.Get("replaces"), func(v *tomlfile.Value) string { return v.Word("") })
	return p
}

// PluginURLHint is the next step after a [PluginURLFault].
const PluginURLHint = "write it as https://HOST/PATH or oci://REGISTRY/REPOSITORY:TAG"

// PluginURLFault says what is wrong with the URL of a plugin, if anything.
func PluginURLFault(address string) string {
	switch u, err := url.Parse(address); {
	case err != nil, u.Scheme != "https" && u.Scheme != "oci", u.Hostname() == "", strings.Contains(address, " "):
		return "is not an https or oci address"
	case u.User != nil:
		return "must not carry a user name or password"
	}
	return ""
}
