package wasm

import (
	"bytes"
	"io"
	"strings"
)

// stderrKept is room for the longest stack trace that Go prints after a panic's
// message.
const stderrKept = 64 << 10

// maxPrinted is what a guest may print in one step.
const maxPrinted = 1 << 30

// stderr keeps the end of what a guest prints there and to stdout, in bounded memory.
type stderr struct {
	kept    []byte
	written int
}

// Write fails past maxPrinted, since one call of the guest's can name terabytes to print,
// and no deadline ends that.
func (s *stderr) Write(p []byte) (int, error) {
	if s.written > maxPrinted {
		return 0, io.ErrShortWrite
	}
	s.written += len(p)
	if len(s.kept) > 2*stderrKept {
		s.kept = append(s.kept[:0], lastBytes(s.kept)...)
	}
	s.kept = append(s.kept, lastBytes(p)...)
	return len(p), nil
}

func (s *stderr) reset()         { s.kept, s.written = s.kept[:0], 0 }
func (s *stderr) String() string { return string(lastBytes(s.kept)) }

func lastBytes(b []byte) []byte { return b[max(0, len(b)-stderrKept):] }

// panicMessage returns the line with which Go's runtime gave up, if it did.
func (s *stderr) panicMessage() string {
	var message []byte
	for line := range bytes.Lines(s.kept) {
		if givesUp(string(line)) {
			message = line
		}
	}
	return string(bytes.TrimSpace(message))
}

// lastLine is where other languages leave their message.
func (s *stderr) lastLine() string {
	text := strings.TrimSpace(s.String())
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// givesUp reports whether a line is the one with which Go's runtime does.
func givesUp(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
}
