package tomlfile

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxDepth bounds the parts of a key, and how deep lists and tables nest.
	maxDepth  = 32
	maxValues = 500_000
)

// An outliner finds the headers, keys and brackets of a file and builds its
// tree. After a syntax error it carries on at the next line.
type outliner struct {
	cursor
	file *File
	// section is the table of the last header.
	section *Value
	// adrift is set from a value whose end was not found until the next key or
	// header. Lines in between are most likely the rest of that value.
	adrift bool
}

var quotedKey = regexp.MustCompile(`^(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')`)

// keyPart returns the bare or quoted key that starts a text, or "".
func keyPart(text string) string {
	if rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"); len(rest) < len(text) {
		return text[:len(text)-len(rest)]
	}
	return quotedKey.FindString(text)
}

func (o *outliner) statements() {
	for o.skipBlank(); o.rest != "" && !o.pastLimit(); o.skipBlank() {
		var ok bool
		if o.rest[0] == '[' {
			ok = o.header()
		} else {
			ok = o.pair(o.section, 0)
		}
		if ok && !o.atLineEnd() {
			o.unreadableLine("unexpected text at the end of the line", "put each key on a line of its own, and start a comment with #")
		}
		o.skipLine()
	}
}

// header reads a table header. Like pair and value, it returns false when it
// reported an error and stopped short of its end.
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
	ok := o.value(o.defineKey(into, keys), depth)
	o.adrift = !ok
	return ok
}

// dottedKey returns the parts of a key, or nil if there is none.
func (o *outliner) dottedKey() []string {
	var keys []string
	for len(keys) < maxDepth {
		o.skipSpace()
		key := keyPart(o.rest)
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

// pastLimit gives up the rest of a file that has too much in it.
func (o *outliner) pastLimit() bool {
	switch {
	case o.file.values > maxValues:
		o.syntax(fmt.Sprintf("the file has more than %d values", maxValues), "check that it is the file you meant")
	case o.file.reports >= MaxProblems:
		o.file.problems.stop = &Problem{Place{o.file.name, o.line}, "too many syntax errors to read further", "check that the file is TOML"}
	default:
		return false
	}
	o.rest, o.file.partial = "", true
	return true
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
	case strings.HasPrefix(o.rest, "```"):
		cause, hint = "this line is a Markdown code fence", "delete it"
	case r == ':':
		hint = `TOML has = between a key and its value, not a colon: key = "value"`
	}
	o.syntax(cause, hint)
}

func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}
