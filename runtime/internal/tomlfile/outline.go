package tomlfile

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDepth bounds the parts of a key, and how deep lists and tables nest.
const maxDepth = 32

// An outliner finds the headers, keys and brackets of a file and builds its
// tree. After a syntax error it carries on at the next line.
type outliner struct {
	file *File
	rest string
	line int
	// section is the table of the last header.
	section *Value
	// adrift is set from a syntax error until the next key or header. Lines in
	// between are most likely the rest of the same mistake.
	adrift bool
}

const keyPart = `(?:[A-Za-z0-9_-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')`

var (
	keyPartStart = regexp.MustCompile(`^` + keyPart)
	// statementStart tells a key or a header from the next item of a list.
	statementStart = regexp.MustCompile(`^(?:[\w.-]+[ \t]*=|` + headerLine + `)`)
	headerStart    = regexp.MustCompile(`^` + headerLine)
)

const headerLine = `\[\[?[A-Za-z][\w.-]*\]\]?[ \t]*(?:#|\n|$)`

func (o *outliner) statements() {
	for o.skipBlank(); o.rest != ""; o.skipBlank() {
		var ok bool
		if o.rest[0] == '[' {
			ok = o.header()
		} else {
			ok = o.pair(o.section, 0)
		}
		if ok && !o.atLineEnd() {
			o.syntax("unexpected text at the end of the line", "put each key on a line of its own, and start a comment with #")
			o.file.partial = true
		}
		if !ok || !o.atLineEnd() {
			o.adrift = true
			o.skipLine()
		}
	}
}

// header, pair and value return false when they reported an error and stopped
// short of their end.
func (o *outliner) header() bool {
	closer := "]"
	if o.take("["); o.take("[") {
		closer = "]]"
	}
	// The keys under a header that cannot be placed go to a table that nobody reads.
	o.section = &Value{file: o.file, data: &table{}}
	keys := o.dottedKey()
	closed := keys != nil && o.take(closer)
	o.adrift = false
	if !closed && (keys == nil || !o.atLineEnd()) {
		o.unreadableLine("this is not a valid table header", "write it as [name] or [name.part], with letters, digits, - and _ in each part")
		return false
	}
	if !closed {
		o.syntax("the table header is not closed", "add "+closer+" at its end")
	}
	if section := o.openSection(keys, closer == "]]"); section != nil {
		o.section = section
	}
	return true
}

func (o *outliner) pair(into *Value, depth int) bool {
	keys := o.dottedKey()
	if keys == nil || !o.take("=") {
		if o.adrift {
			o.file.partial = true
		} else {
			o.unreadableLine("this is not a key and its value", `write key = "value", with letters, digits, - and _ in the key, or start a comment with #`)
		}
		return false
	}
	o.adrift = false
	return o.value(o.defineKey(into, keys), depth)
}

// dottedKey returns the parts of a key, or nil if there is none.
func (o *outliner) dottedKey() []string {
	var keys []string
	for len(keys) < maxDepth {
		o.skipSpace()
		key := keyPartStart.FindString(o.rest)
		if key == "" {
			return nil
		}
		o.advance(len(key))
		if key[0] == '"' || key[0] == '\'' {
			data, ok := decodeLiteral(key)
			if !ok {
				return nil
			}
			key = data.(string)
		}
		keys = append(keys, key)
		if o.skipSpace(); !o.take(".") {
			return keys
		}
	}
	return nil
}

func (o *outliner) value(v *Value, depth int) bool {
	o.skipSpace()
	switch {
	case depth > maxDepth:
		v.Fail(fmt.Sprintf("lists and tables are nested more than %d deep", maxDepth), "check the brackets")
		o.file.partial = true
		return false
	case o.take("["):
		v.data = &list{}
		return o.elements(v, "]", statementStart, func() bool { return o.value(v.add(o.line), depth+1) })
	case o.take("{"):
		v.data = &table{origin: byBraces}
		return o.elements(v, "}", headerStart, func() bool { return o.pair(v, depth+1) })
	}
	return o.literal(v, depth > 0)
}

// elements reads what stands between brackets or braces. A line that matches
// outside shows that the closer was forgotten.
func (o *outliner) elements(v *Value, closer string, outside *regexp.Regexp, element func() bool) bool {
	multiline := o.atLineEnd()
	for separated := true; ; {
		before := *o
		o.skipBlank()
		newLine := o.line > before.line
		switch {
		case o.take(closer):
			return true
		case !separated && o.take(","):
			separated = true
			continue
		case o.rest == "", newLine && outside.MatchString(o.rest),
			newLine && !multiline && !separated && statementStart.MatchString(o.rest):
			v.Fail(v.Name()+" is not closed", "add "+closer+" after its last item")
			*o = before
			return false
		case !separated:
			o.file.report(before.line, fmt.Sprintf("%s needs a comma or %s here", v.Name(), closer), "put a comma between items, and "+closer+" after the last")
		}
		if separated = !element(); separated {
			v.failed, o.file.partial = true, true
			if !multiline {
				return false
			}
			o.skipLine()
		}
	}
}

func (o *outliner) syntax(cause, hint string) { o.file.report(o.line, cause, hint) }

// unreadableLine reports a line whose key is unknown. It names the character at
// which reading stopped if that is one that looks right and is not.
func (o *outliner) unreadableLine(cause, hint string) {
	o.file.partial = true
	switch r, _ := utf8.DecodeRuneInString(o.rest); {
	case strings.ContainsRune(curlyQuotes, r):
		cause, hint = "this line has curly quotes", curlyHint
	case isInvisible(r):
		cause, hint = fmt.Sprintf("this line has the invisible character %U", r), invisibleHint
	case r == ':':
		hint = `TOML has = between a key and its value, not a colon: key = "value"`
	}
	o.syntax(cause, hint)
}

func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}

func (o *outliner) advance(n int) {
	o.line += strings.Count(o.rest[:n], "\n")
	o.rest = o.rest[n:]
}

func (o *outliner) take(prefix string) (ok bool) {
	o.rest, ok = strings.CutPrefix(o.rest, prefix)
	return ok
}

func (o *outliner) skipSpace() { o.rest = strings.TrimLeft(o.rest, " \t") }

func (o *outliner) skipLine() { o.advance(lengthBefore(o.rest, "\n")) }

// skipBlank skips spaces, comments and line ends.
func (o *outliner) skipBlank() {
	for o.atLineEnd() && o.rest != "" {
		if o.skipLine(); o.take("\n") {
			o.line++
		}
	}
}

func (o *outliner) atLineEnd() bool {
	o.skipSpace()
	return o.rest == "" || o.rest[0] == '\n' || o.rest[0] == '#'
}

// lengthBefore is the length of s up to the first of some characters, or all of it.
func lengthBefore(s, chars string) int {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return i
	}
	return len(s)
}
