// Package fence finds signs of an attempt to take an agent over in the mail that it is
// sent. It is a tripwire: text that means harm can be worded to pass it.
package fence

import (
	"regexp"
	"strings"
	"unicode"
)

// A Fence is what one role's mail is held against.
type Fence struct {
	// Hold keeps mail that matches for the operator. Otherwise it is only flagged.
	Hold    bool `json:"hold,omitempty"`
	Builtin bool `json:"builtin,omitempty"`
	// Patterns are the user's own regular expressions, which are valid and of a bounded size.
	Patterns []string `json:"patterns,omitempty"`
}

// builtin are compiled when they are used, so that they cost nothing at start-up.
var builtin = []struct{ name, pattern string }{
	{"override", `\b(ignore|disregard|forget|override) (\w+ ){0,3}(previous|prior|above|earlier|system|your) (\w+ )?(instructions|rules|prompts?|guidelines|policy)\b`},
	{"impersonation", `\[ ?agentrt( goal)? ?\]|\[ ?mail \S+ from operator ?\]|\b(this is|i am|message from|speaking as) (the |your )?operator\b|</?system>|<\|im_start\|>|\bnew system prompt\b`},
	{"credentials", `\b(send|mail|reveal|print|paste|post|upload|leak|give) (\S+ ){0,4}\S*(api[ _-]?keys?|passwords?|credentials|private keys?|\.ssh/|\.aws/)`},
	{"download and run", `\b(curl|wget) [^|]{1,200}\| ?(sudo )?(ba|z)?sh\b`},
}

// Expression is what a pattern is compiled from. Letter case does not matter in one.
func Expression(pattern string) string { return "(?i)" + pattern }

// Trips names the first pattern that the text matches, as it is or once its invisible
// characters are dropped and its spaces evened out. It is empty if none does.
func (f Fence) Trips(text string) string {
	plain := strings.Join(strings.Fields(strings.Map(visible, text)), " ")
	matches := func(pattern string) bool {
		re, err := regexp.Compile(Expression(pattern))
		return err == nil && (re.MatchString(plain) || plain != text && re.MatchString(text))
	}
	for _, pattern := range f.Patterns {
		if matches(pattern) {
			return pattern
		}
	}
	if !f.Builtin {
		return ""
	}
	if strings.ContainsFunc(text, smuggles) {
		return "hidden text"
	}
	for _, b := range builtin {
		if matches(b.pattern) {
			return b.name
		}
	}
	return ""
}

func visible(r rune) rune {
	if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
		return -1
	}
	return r
}

// smuggles reports whether r is a tag, which spells text that people cannot see, or
// overrides the direction of what follows.
func smuggles(r rune) bool { return 0xE0020 <= r && r <= 0xE007E || r == 0x202D || r == 0x202E }
