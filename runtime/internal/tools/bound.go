package tools

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	// maxResult is the most that a model gets from one call.
	maxResult = 30_000
	// maxBody leaves room for the notes that say what was cut.
	maxBody = maxResult - 1_000
	// The tail is the larger part, since that is where commands put their errors.
	headBytes = 10_000
	tailBytes = maxBody - headBytes
)

// Bound makes a tool's output fit for a model: valid UTF-8 of at most 30,000
// bytes. Of more it keeps the head and the tail, and says what it cut.
func Bound(text string) string {
	if len(text) <= maxResult {
		return strings.ToValidUTF8(text, "?")
	}
	var c clip
	for ; len(text) > tailBytes; text = text[tailBytes:] {
		c.add([]byte(text[:tailBytes]))
	}
	c.add([]byte(text))
	return c.text("ask for less at a time to see them")
}

// A clip keeps the head and the tail of a stream of any length.
type clip struct {
	head, tail []byte
	// The totals of the stream.
	size, lines int64
}

func (c *clip) Write(p []byte) (int, error) {
	c.add(p)
	return len(p), nil
}

func (c *clip) add(p []byte) {
	c.size += int64(len(p))
	c.lines += countLines(p)
	n := min(len(p), headBytes-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, p[n:]...)
	if excess := len(c.tail) - tailBytes; excess > 0 {
		c.tail = c.tail[:copy(c.tail, c.tail[excess:])]
	}
}

// text gives the advice if anything was cut.
func (c *clip) text(advice string) string {
	head, tail := c.head, c.tail
	if c.size <= maxBody {
		return strings.ToValidUTF8(string(head)+string(tail), "?")
	}
	// Cut between lines if that costs little, or else between characters.
	const slack = 500
	if i := bytes.LastIndexByte(head, '\n'); i >= len(head)-slack {
		head = head[:i+1]
	} else {
		head = head[:runeStart(head, len(head)-1)]
	}
	if i := bytes.IndexByte(tail[:slack], '\n'); i >= 0 {
		tail = tail[i+1:]
	} else {
		tail = tail[runeStart(tail, utf8.UTFMax):]
	}
	size := c.size - int64(len(head)+len(tail))
	lines := max(1, c.lines-countLines(head)-countLines(tail))
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[cut here: %s in %s; %s]\n%s",
		bytes.TrimSuffix(head, []byte("\n")), plural(size, "byte"), plural(lines, "line"), advice, tail), "?")
}

func countLines(p []byte) int64 { return int64(bytes.Count(p, []byte("\n"))) }

// runeStart moves an offset back to the start of the character that holds it.
func runeStart(p []byte, offset int) int {
	for i := offset; i >= 0 && i < len(p) && i > offset-utf8.UTFMax; i-- {
		if utf8.RuneStart(p[i]) {
			return i
		}
	}
	return offset
}
