package tomlfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/agentrt/agentrt/internal/typed"
)

const (
	curlyQuotes   = "“”„‘’‚«»"
	curlyHint     = `replace them with straight quotes: "…"`
	invisibleHint = "delete it, or type a plain space in its place"
)

// decodeLiteral has the TOML library read one string, number, boolean or date. The
// commonest forms do without it, since each call sets up a parser.
func decodeLiteral(literal string) (any, bool) {
	if n, err := strconv.ParseInt(literal, 10, 64); err == nil && strconv.FormatInt(n, 10) == literal {
		return n, true
	}
	if last := len(literal) - 1; last > 0 && literal[0] == literal[last] && strings.ContainsAny(literal[:1], `"'`) &&
		!strings.ContainsFunc(literal[1:last], func(r rune) bool { return r < ' ' || r > '~' || r == '\\' || r == rune(literal[0]) }) {
		return literal[1:last], true
	}
	var m map[string]any
	_, err := toml.Decode("v = "+literal+"\n", &m)
	return m["v"], err == nil
}

// literal reads a value that is no list or table. Its messages quote no value
// that could be a secret.
func (o *outliner) literal(v *Value, nested bool) bool {
	if o.rest != "" && (o.rest[0] == '"' || o.rest[0] == '\'') {
		return o.quoted(v, nested)
	}
	ends := "#\n"
	if nested {
		ends += ",]}"
	}
	literal := strings.TrimRight(o.rest[:lengthBefore(o.rest, ends)], " \t")
	if nested && !v.isItem() {
		if match := commaNumber.FindStringSubmatch(o.rest); match != nil {
			literal = match[1]
		}
	}
	o.advance(len(literal))
	if data, ok := decodeLiteral(literal); ok {
		v.data, v.spelling = data, literal
		return true
	}
	cause, hint := diagnoseBare(literal)
	v.Fail(v.Name()+" "+cause, hint)
	return literal != "" && !strings.ContainsAny(literal, curlyQuotes+"=")
}

var (
	numeric = regexp.MustCompile(`^[-+$.]?[0-9]`)
	// commaNumber is one that would otherwise end, within braces, at its first comma.
	commaNumber = regexp.MustCompile(`^(\d+(?:,\d+)+(?:\.\d+)?)[ \t]*[,}]`)
	amount      = regexp.MustCompile(`(?i)^(?:\$ ?[\d.,_]+|[\d.,_]+ ?(?:[kmgt]i?b?|b|million|[%$]|usd|dollars|tokens)(?: tokens)?)$`)
)

// hasUnit knows the units by name, so that a key that starts with a digit is not taken for one.
func hasUnit(literal string) bool {
	const longest = 20
	if len(literal) > longest || !numeric.MatchString(literal) {
		return false
	}
	_, isTime := typed.Duration(literal)
	return isTime || amount.MatchString(literal)
}

func diagnoseBare(literal string) (cause, hint string) {
	first, _ := utf8.DecodeRuneInString(literal)
	switch invisible := strings.IndexFunc(literal, isInvisible); {
	case literal == "":
		return "lacks a value", "write one, or remove what is left over"
	case strings.ContainsRune(curlyQuotes, first):
		return "has curly quotes", curlyHint
	case invisible >= 0:
		return fmt.Sprintf("has the invisible character %U", []rune(literal[invisible:])[0]), invisibleHint
	case strings.EqualFold(literal, "true"), strings.EqualFold(literal, "false"):
		return "has capital letters in true or false", "write " + strings.ToLower(literal)
	case hasUnit(literal):
		return "has a unit, and no quotes", fmt.Sprintf("write it as %q", literal)
	case numeric.MatchString(literal):
		return "is not a valid number", `write a number as 8192, 8_192 or 0.5, and put anything else in double quotes: "…"`
	}
	return "has text without quotes", `put the text in double quotes: "…"`
}

func (o *outliner) quoted(v *Value, nested bool) bool {
	quote := o.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(o.rest, triple) {
		quote = triple
	}
	size, closed := quotedLength(o.rest, quote)
	literal := o.rest[:size]
	o.advance(size)
	data, ok := decodeLiteral(literal)
	switch name := v.Name; {
	case closed && ok && (nested || o.atLineEnd() || !strings.Contains(o.rest[:lengthBefore(o.rest, "=\n")], quote)):
		v.data, v.spelling = data, literal
		return true
	case closed && ok:
		v.Fail(name()+" has more text after its closing quote", `write a list as ["a", "b"], and text that has quotes in it as """…"""`)
		return false
	case !closed && len(quote) > 1:
		v.Fail(fmt.Sprintf("the %s that starts %s is never closed", quote, name()), "add "+quote+" where the text ends")
		o.file.partial = true
	case !closed && strings.ContainsAny(literal, curlyQuotes):
		v.Fail(name()+" ends in a curly quote", "close it with a straight quote: "+quote)
	case quote[0] == '"' && strings.Contains(literal, `\`) && (closed || strings.Contains(literal, `\"`)):
		v.Fail(name()+" has a backslash that TOML cannot read", backslashHint)
	case !closed:
		v.Fail(name()+" has no closing quote on this line", "add "+quote+`, or put text of several lines between """ and """`)
	default:
		v.Fail(name()+" has a control character or a stray quote", "delete it, or type the text again")
	}
	return closed
}

// quotedLength measures the string that starts s. One that is not closed takes
// the rest of its line, or of the file if it may span lines.
func quotedLength(s, quote string) (size int, closed bool) {
	for i := len(quote); i < len(s); i++ {
		switch {
		case s[i] == '\n' && len(quote) == 1:
			return i, false
		case s[i] == '\\' && quote[0] == '"' && !strings.HasPrefix(s[i+1:], "\n"):
			i++
		case strings.HasPrefix(s[i:], quote):
			if len(quote) == 1 {
				return i + 1, true
			}
			// Quotes just before the closing three belong to the text.
			return len(s) - len(strings.TrimLeft(s[i:], quote[:1])), true
		}
	}
	return len(s), false
}
