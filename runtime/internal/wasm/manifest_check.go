package wasm

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agentrt/agentrt/hostabi"
)

// parseManifest lets through features, settings and guards that it does not
// know, since the ABI grows by those.
func parseManifest(text []byte) (hostabi.Manifest, error) {
	var m hostabi.Manifest
	if err := json.Unmarshal(text, &m); err != nil {
		return m, errors.New(explainJSON(err))
	}
	if len(m.Runners) == 0 {
		return m, errors.New("it has no runners")
	}
	if len(m.Runners) > maxRunners {
		return m, fmt.Errorf("it has %d runners, where the limit is %d", len(m.Runners), maxRunners)
	}
	seen := map[string]bool{}
	for _, r := range m.Runners {
		if seen[r.Name] {
			return m, fmt.Errorf("two runners are named %q", r.Name)
		}
		seen[r.Name] = true
		for _, check := range []func(hostabi.Runner) error{checkIdentity, checkSettings, checkGrants, checkAdvice} {
			if err := check(r); err != nil {
				return m, fmt.Errorf("runner %q: %w", r.Name, err)
			}
		}
	}
	return m, nil
}

var plainName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)

func checkIdentity(r hostabi.Runner) error {
	if !plainName.MatchString(r.Name) {
		return errors.New("a name is a lower-case letter, then up to 63 lower-case letters, digits, - and _")
	}
	if r.Kind != hostabi.KindAPI && r.Kind != hostabi.KindCLI {
		return fmt.Errorf("its kind is %q, not %q or %q", r.Kind, hostabi.KindAPI, hostabi.KindCLI)
	}
	return nil
}

// checkAdvice keeps a plugin's words, which errors quote, from passing for lines of the host's.
func checkAdvice(r hostabi.Runner) error {
	texts := []string{r.Title, r.Unasked}
	for _, program := range r.Grants.Programs {
		texts = append(texts, program.Install, program.Tested)
	}
	for _, source := range r.ContextSources {
		texts = append(texts, source.Server, source.Fix)
	}
	if r.Login != nil {
		texts = append(texts, r.Login.Fix)
	}
	return checkEach(texts, func(text string) bool { return !strings.ContainsFunc(text, unicode.IsControl) }, "one line of text")
}

func checkSettings(r hostabi.Runner) error {
	for _, s := range r.Requires {
		if !slices.Contains(r.Settings, s) {
			return fmt.Errorf("it requires %q, which is not among its settings", s)
		}
	}
	types := []hostabi.OptionType{hostabi.OptionString, hostabi.OptionBool, hostabi.OptionNumber, hostabi.OptionStrings}
	seen := map[string]bool{}
	for _, o := range r.Options {
		switch {
		case o.Name == "":
			return errors.New("an option has no name")
		case seen[o.Name]:
			return fmt.Errorf("two options are named %q", o.Name)
		case !slices.Contains(types, o.Type):
			return fmt.Errorf("the option %q has the type %q, not one of %q", o.Name, o.Type, types)
		}
		seen[o.Name] = true
	}
	return nil
}
