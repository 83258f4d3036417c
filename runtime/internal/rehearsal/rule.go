package rehearsal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A Script is a checked list of rules. It never changes.
type Script struct {
	rules []rule
}

// Unmatched warns of the replies that are for none of these roles. That is no mistake,
// since one script may serve several orgs.
func (s *Script) Unmatched(roles []string) tomlfile.Problems {
	var warnings tomlfile.Tally
	known := map[string]bool{"": true}
	for _, role := range roles {
		known[strings.ToLower(role)] = true
	}
	for _, r := range s.rules {
		if name := strings.ToLower(r.role); !known[name] {
			known[name] = true // once is enough
			warnings.Add(tomlfile.Problem{
				Place: r.roleAt, Cause: fmt.Sprintf("the org has no role %q, so no reply for it is used", r.role), Hint: warnings.Suggest(r.role, roles),
			})
		}
	}
	return warnings.Problems()
}

// A rule is one [[reply]]. Conditions that are zero hold for every call.
type rule struct {
	number int // from 1

	role    string
	roleAt  tomlfile.Place
	model   string
	heard   []string
	after   string
	matches *regexp.Regexp
	times   int

	think, say   string
	calls        []scriptedCall
	delay, stall time.Duration
	fault        *fault
	usage        *Usage
}

// A scriptedCall is a tool call as a script has it.
type scriptedCall struct {
	tool string
	args any // an object, or a string that is sent as it is
}

// noReply answers a call that no rule fits. It ends the turn.
var noReply = rule{say: "(The script has no reply for this.)"}

func (r *rule) fits(role string, req *request) bool {
	unheard := func(text string) bool { return !strings.Contains(req.heard, text) }
	switch {
	case r.role != "" && !strings.EqualFold(r.role, role),
		r.model != "" && r.model != req.model,
		// A request without tools is a CLI asking for a title or a summary.
		len(r.calls) > 0 && len(req.tools) == 0,
		r.after != "" && !slices.ContainsFunc(req.lastCalls, func(e entry) bool { return e.calls(r.after) }),
		slices.ContainsFunc(r.heard, unheard):
		return false
	}
	return r.matches == nil || r.matches.MatchString(req.heard)
}

// expander returns a function that fills in the groups that r captures in heard.
func (r *rule) expander(heard string) func(string) string {
	if r.matches == nil {
		return func(text string) string { return text }
	}
	groups := r.matches.FindStringSubmatchIndex(heard)
	return func(text string) string { return string(r.matches.ExpandString(nil, text, heard, groups)) }
}
