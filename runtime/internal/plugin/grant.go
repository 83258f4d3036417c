// Package plugin fetches third-party modules, and works out what each asks for.
package plugin

import (
	"net/url"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/hostabi"
)

// A Grant is one thing that a runner may make the host do.
type Grant struct{ Runner, Kind, Value string }

// String is the form in which a grant is pinned and approved.
func (g Grant) String() string { return strings.TrimSpace(g.Runner + " " + g.Kind + " " + g.Value) }

// Grants returns all that a module's runners can reach by their manifest alone. That is
// more than [hostabi.Grants] holds: a default endpoint, a key's variable and a login's
// folders come into force with no word in the org file. builtin are the names that are taken.
//
// docs/runners.md explains the kinds. A field that is added to the manifest and lets
// a runner reach anything needs one.
func Grants(manifest hostabi.Manifest, builtin []string) []Grant {
	var all []Grant
	seen := map[Grant]bool{}
	for _, r := range manifest.Runners {
		add := func(kind string, values ...string) {
			for _, value := range values {
				if g := (Grant{r.Name, kind, value}); !seen[g] {
					all, seen[g] = append(all, g), true
				}
			}
		}
		addIf := func(asked bool, kind, value string) {
			if asked {
				add(kind, value)
			}
		}
		add("kind", string(r.Kind))
		addIf(slices.Contains(builtin, r.Name), "replaces", "")
		for _, program := range r.Grants.Programs {
			add("program", program.Name)
		}
		addIf(r.BaseURL != "", "endpoint", origin(r.BaseURL))
		addIf(r.GatewayURL != "", "endpoint", origin(r.GatewayURL))
		if key := r.Key; key != nil {
			addIf(key.Env != "" && r.Login == nil, "key", key.Env)
			addIf(key.Env == "" || r.Login != nil, "key", "")
			add("key-in", key.Variables...)
		}
		add("origin", r.Grants.Origins...)
		add("inherit", r.Grants.Inherit...)
		add("set", r.Grants.Env...)
		add("read", r.Grants.Reads...)
		add("write", r.Grants.Writes...)
		if r.Login != nil {
			add("read", r.Login.Reads...)
			add("write", r.Login.Writes...)
		}
		addIf(r.Grants.Files, "files", "")
		addIf(r.Grants.MCP, "mcp", "")
	}
	return all
}

func origin(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return u.Scheme + "://" + u.Host
}

// Lines returns each grant's [Grant.String].
func Lines(grants []Grant) []string {
	lines := make([]string, len(grants))
	for i, g := range grants {
		lines[i] = g.String()
	}
	return lines
}

// Parse is the reverse of [Lines].
func Parse(lines []string) []Grant {
	grants := make([]Grant, len(lines))
	for i, line := range lines {
		runner, rest, _ := strings.Cut(line, " ")
		kind, value, _ := strings.Cut(rest, " ")
		grants[i] = Grant{runner, kind, value}
	}
	return grants
}

// Beyond returns the grants that are not among those given.
func Beyond(grants []Grant, given []string) []Grant {
	return slices.DeleteFunc(slices.Clone(grants), func(g Grant) bool { return slices.Contains(given, g.String()) })
}
