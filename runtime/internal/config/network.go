package config

import (
	"errors"
	"fmt"

	"github.com/agentrt/agentrt/runtime/internal/network"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// readNetwork keeps ca_file with the org's source, so that an agent who edits it gains
// no trust until the operator accepts that.
func (l *loader) readNetwork(t *tomlfile.Value) network.Settings {
	file := t.Get("ca_file")
	if _, kept := l.org.Source[file.Path()]; !kept {
		existingPath(file, aFile)
	}
	if !file.OK() {
		return network.Settings{}
	}
	var authorities string
	text, err := l.org.Source.read(file.Path())
	if problems, ok := errors.AsType[Problems](err); ok {
		err = errors.New(problems[0].Cause)
	} else {
		authorities, err = network.ReadAuthorities(text)
	}
	if err != nil {
		file.Fail(fmt.Sprintf("%s: %s: %v", file.Name(), file.Word(""), err),
			"name a file of your company's root certificates alone; convert a binary one with: openssl x509 -inform der -in ca.cer -out ca.pem")
	}
	return network.Settings{Authorities: authorities}
}

// ReadNetwork is like [ReadPlugins], for the settings with which they are fetched.
func ReadNetwork(file string) (network.Settings, error) {
	l := &loader{org: &Org{Source: Source{}}}
	doc, err := l.org.Source.parse(file)
	if err != nil {
		return network.Settings{}, err
	}
	doc.Root().Entries()
	settings := l.readNetwork(doc.Get("network"))
	return settings, doc.Err()
}
