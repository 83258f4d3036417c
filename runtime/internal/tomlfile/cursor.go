package tomlfile

import "strings"

// A cursor is the text that is still to be read, and the line on which it starts.
type cursor struct {
	rest string
	line int
}

func (c *cursor) advance(n int) {
	c.line += strings.Count(c.rest[:n], "\n")
	c.rest = c.rest[n:]
}

func (c *cursor) take(prefix string) (ok bool) {
	c.rest, ok = strings.CutPrefix(c.rest, prefix)
	return ok
}

func (c *cursor) skipSpace() { c.rest = strings.TrimLeft(c.rest, " \t") }

func (c *cursor) skipLine() { c.advance(lengthBefore(c.rest, "\n")) }

// skipBlank skips spaces, comments and line ends.
func (c *cursor) skipBlank() {
	for c.atLineEnd() && c.rest != "" {
		if c.skipLine(); c.take("\n") {
			c.line++
		}
	}
}

func (c *cursor) atLineEnd() bool {
	c.skipSpace()
	return c.rest == "" || c.rest[0] == '\n' || c.rest[0] == '#'
}

// lengthBefore is the length of s up to the first of some characters, or all of it.
func lengthBefore(s, chars string) int {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return i
	}
	return len(s)
}
