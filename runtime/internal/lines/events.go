package lines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
)

const (
	byteOrderMark = "\uFEFF"
	// fieldRoom is the most that can precede a value on its line.
	fieldRoom = len(byteOrderMark + "event: ")
)

// Event is a server-sent event.
type Event struct {
	// Name is empty if the stream gave none, where a browser says "message".
	// It is never longer than 4 KiB.
	Name string
	// Data is its data lines joined by LF, valid until the next call of
	// [Events.Next].
	Data []byte
	// Cut is zero unless name and data together were over the limit. Data is
	// then clipped like a [Line], and Cut counts the other bytes.
	Cut int64
}

// Events reads a text/event-stream as the WHATWG's HTML standard defines it.
// It skips the id and retry fields, which serve only to reconnect, and leaves
// invalid UTF-8 as it is.
type Events struct {
	in      *bufio.Reader
	err     error
	begun   bool // a line was read, so a byte order mark is ordinary text
	afterCR bool // an LF that comes next is part of the last line's ending
	line    clip
	data    clip
}

// NewEvents reads events of up to limit bytes.
func NewEvents(r io.Reader, limit int) *Events {
	data := newClip(min(limit, math.MaxInt-fieldRoom))
	return &Events{
		in:   bufio.NewReaderSize(r, readSize),
		line: clip{limit: data.limit + fieldRoom, head: data.head + fieldRoom},
		data: data,
	}
}

// Next returns an event as soon as it is complete, and at the end always io.EOF
// or the stream's error. Unlike a browser, it accepts a last event that lacks
// its blank line, provided that the stream ended cleanly after a whole line.
func (e *Events) Next() (Event, error) {
	e.data.reset()
	name, hasData := "", false
	for e.readLine() {
		if e.line.empty() {
			if hasData {
				return e.event(name), nil
			}
			name = ""
			continue
		}
		field, value, _ := bytes.Cut(e.line.kept, []byte{':'})
		value = bytes.TrimPrefix(value, []byte{' '})
		switch string(field) {
		case "event":
			name = string(value[:min(len(value), e.data.head)])
		case "data":
			if hasData {
				e.data.add([]byte{'\n'})
			}
			hasData = true
			e.data.add(value)
			if e.line.cut > 0 {
				e.data.keepHead(e.data.size() + e.line.cut)
			}
		}
	}
	if hasData && e.line.empty() && errors.Is(e.err, io.EOF) {
		return e.event(name), nil
	}
	return Event{}, e.err
}

func (e *Events) event(name string) Event {
	if len(name)+len(e.data.kept) > e.data.limit {
		e.data.keepHead(e.data.size())
	}
	return Event{Name: name, Data: e.data.kept, Cut: e.data.cut}
}

// readLine reports whether it found a line's ending. It does not wait to see
// whether an LF follows a CR, which would hold an event back.
func (e *Events) readLine() bool {
	e.line.reset()
	for e.err == nil {
		if _, e.err = e.in.Peek(1); e.err != nil {
			break
		}
		piece, _ := e.in.Peek(e.in.Buffered())
		if e.afterCR {
			e.afterCR = false
			if piece[0] == '\n' {
				e.skip(1)
				continue
			}
		}
		end := lineEnd(piece)
		if end < 0 {
			e.line.add(piece)
			e.skip(len(piece))
			continue
		}
		e.line.add(piece[:end])
		e.afterCR = piece[end] == '\r'
		e.skip(end + 1)
		if !e.begun {
			e.begun = true
			e.line.kept = bytes.TrimPrefix(e.line.kept, []byte(byteOrderMark))
		}
		return true
	}
	return false
}

// skip drops bytes that are already buffered, which cannot fail.
func (e *Events) skip(n int) { _, _ = e.in.Discard(n) }

// lineEnd is bytes.IndexAny(b, "\r\n") at the speed of IndexByte. It goes by
// windows so that short lines of one ending do not each search far for the other.
func lineEnd(b []byte) int {
	const window = 512
	for start := 0; start < len(b); start += window {
		w := b[start:min(start+window, len(b))]
		lf := bytes.IndexByte(w, '\n')
		if lf >= 0 {
			w = w[:lf]
		}
		if cr := bytes.IndexByte(w, '\r'); cr >= 0 {
			return start + cr
		}
		if lf >= 0 {
			return start + lf
		}
	}
	return -1
}
