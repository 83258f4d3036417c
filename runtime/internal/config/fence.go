package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/org/fence"
	"github.com/agentrt/agentrt/runtime/internal/regex"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// fenceSettings are the [fence] keys, for the org or for one role.
type fenceSettings struct {
	// action is empty where no table is written.
	action string
	fence.Fence
}

// readFence lays a table's keys over inherited ones.
func (l *loader) readFence(t *tomlfile.Value, s fenceSettings) fenceSettings {
	if t.IsSet() && s.action == "" {
		s.action, s.Builtin = "flag", true
	}
	s.action = t.Get("action").OneOf(s.action, "flag", "hold", "off")
	s.Hold, s.Builtin = s.action == "hold", t.Get("builtin").Bool(s.Builtin)
	if patterns := t.Get("patterns"); patterns.IsSet() {
		s.Patterns = each(patterns, l.readFencePattern)
	}
	if t.IsSet() && s.action != "off" && !s.Builtin && len(s.Patterns) == 0 {
		t.Missing("the fence has nothing to look for", `add patterns = ["…"], or write action = "off"`)
	}
	return s
}

func (l *loader) readFencePattern(v *tomlfile.Value) string {
	pattern := v.Exact("")
	switch re, err := l.patterns.Compile(fence.Expression(pattern)); {
	case !v.OK(), errors.Is(err, regex.ErrSpent):
	case errors.Is(err, regex.ErrTooLarge), errors.Is(err, regex.ErrTooMany):
		v.Fail(fmt.Sprintf("a pattern in %s %v", v.Name(), err), regex.Hint)
	case err != nil:
		v.Fail(fmt.Sprintf("%q is not a regular expression: %s", pattern, strings.NewReplacer("error parsing regexp: ", "", "(?i)", "").Replace(err.Error())),
			`put \ before punctuation that stands for itself, within 'single quotes'`)
	case re.MatchString(""):
		v.Fail(fmt.Sprintf("the pattern %q matches an empty text, and so all mail", pattern), `write "." if that is what you want`)
	}
	return pattern
}

func (s fenceSettings) fence() *fence.Fence {
	if s.action == "" || s.action == "off" {
		return nil
	}
	return &s.Fence
}

func readSenders(list *tomlfile.Value) []string {
	return each(list, func(v *tomlfile.Value) string {
		sender := v.Word("")
		if v.OK() && (strings.Contains(sender, "*") || strings.HasPrefix(sender, ":") || strings.HasSuffix(sender, ":")) {
			v.Fail(fmt.Sprintf("%q names no org", sender), `write "ORG" for all its roles, or "ORG:ROLE"`)
		}
		return sender
	})
}
