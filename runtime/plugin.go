package runtime

import (
	"slices"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime/internal/plugin"
	"github.com/agentrt/agentrt/runtime/internal/proc"
	"github.com/agentrt/agentrt/runtime/internal/sandbox"
)

// A Plugin is a third party's module of runners.
type Plugin struct {
	Name string `json:"name"`
	// Source is a path or URL, as the org file has it.
	Source string `json:"source"`
	// Digest is empty until it is pinned.
	Digest string  `json:"digest"`
	Grants []Grant `json:"grants"`
	// Manifest is nil where only the lock file was read.
	Manifest *hostabi.Manifest `json:"manifest,omitempty"`
	// Previous is the digest that an update replaces.
	Previous string `json:"previous,omitempty"`
	// Problem is why the org cannot use it yet.
	Problem *Problem `json:"problem,omitempty"`
}

// A Grant is one thing that a plugin's runner may make the host do.
type Grant struct {
	Runner string `json:"runner"`
	// Kind is one of those that docs/runners.md lists, such as "program" or "origin".
	Kind  string `json:"kind"`
	Value string `json:"value,omitempty"`
	// Paths are what a "read" or "write" comes to on this machine, and Credential says
	// that one of them lies among the user's credentials.
	Paths      []string `json:"paths,omitempty"`
	Credential bool     `json:"credential,omitempty"`
	// New says that the user did not give it to the module of the plugin that they last approved.
	New bool `json:"new,omitempty"`
}

func publishGrants(grants []plugin.Grant) []Grant {
	inherited := map[string][]string{}
	for _, g := range grants {
		if g.Kind == "inherit" {
			inherited[g.Runner] = append(inherited[g.Runner], g.Value)
		}
	}
	out := make([]Grant, len(grants))
	for i, g := range grants {
		if out[i] = (Grant{Runner: g.Runner, Kind: g.Kind, Value: g.Value}); g.Kind == "read" || g.Kind == "write" {
			out[i].Paths, out[i].Credential = sandbox.Locate(g.Value, proc.Environ(inherited[g.Runner]...))
		}
	}
	return out
}

// Plugins lists the third-party plugins of the org, with all that each may do.
func (o *Org) Plugins() []Plugin { return slices.Clone(o.plugins) }
