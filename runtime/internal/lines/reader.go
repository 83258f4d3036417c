// Package lines frames untrusted streams in bounded memory and linear time.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// Line is a line without its ending.
type Line struct {
	// Text is valid until the next call of [Reader.Next].
	Text []byte
	// Cut is zero unless the line was over the limit. Text is then its first
	// 4 KiB (or the limit, if that is less), and Cut counts the other bytes.
	Cut int64
}

// Reader splits a stream into lines that end in LF or CRLF.
type Reader struct {
	in   *bufio.Reader
	line clip
	err  error
}

// NewReader reads lines of up to limit bytes, not counting their ending.
func NewReader(r io.Reader, limit int) *Reader {
	return &Reader{in: bufio.NewReaderSize(r, readSize), line: newClip(limit)}
}

// Next returns a line as soon as it is complete. When the stream ends or fails,
// it returns any unterminated line, and after that always io.EOF or the error.
func (r *Reader) Next() (Line, error) {
	r.line.reset()
	heldCR := false // a CR at the end of a piece, which an LF may yet follow
	for r.err == nil {
		piece, err := r.in.ReadSlice('\n')
		if heldCR && string(piece) != "\n" {
			r.line.add([]byte{'\r'})
		}
		switch {
		case err == nil:
			r.line.add(bytes.TrimSuffix(piece[:len(piece)-1], []byte{'\r'}))
			return Line{r.line.kept, r.line.cut}, nil
		case errors.Is(err, bufio.ErrBufferFull):
			piece, heldCR = bytes.CutSuffix(piece, []byte{'\r'})
		default:
			r.err = err
		}
		r.line.add(piece)
	}
	if r.line.empty() {
		return Line{}, r.err
	}
	return Line{r.line.kept, r.line.cut}, nil
}
