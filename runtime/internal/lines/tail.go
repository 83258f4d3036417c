package lines

import (
	"sync"
	"unicode/utf8"
)

// Tail is a writer that keeps the end of what it is given. It is safe for
// concurrent use.
type Tail struct {
	size int

	mu      sync.Mutex
	buf     []byte // up to twice size, so that old bytes are seldom moved
	written int64
}

// NewTail keeps the last size bytes.
func NewTail(size int) *Tail { return &Tail{size: max(size, 0)} }

// Write never fails.
func (t *Tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.written += int64(len(b))
	fresh := last(b, t.size)
	if len(t.buf)+len(fresh)-t.size > t.size {
		t.buf = append(t.buf[:0], last(t.buf, t.size-len(fresh))...)
	}
	t.buf = append(t.buf, fresh...)
	return len(b), nil
}

// String returns what is kept, less the remains of a character that was cut.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.kept())
}

// Cut counts the bytes that came before what String returns.
func (t *Tail) Cut() int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written - int64(len(t.kept()))
}

func (t *Tail) kept() []byte {
	b := last(t.buf, t.size)
	if t.written == int64(len(b)) {
		return b
	}
	for range utf8.UTFMax - 1 {
		if len(b) > 0 && !utf8.RuneStart(b[0]) {
			b = b[1:]
		}
	}
	return b
}

func last(b []byte, n int) []byte { return b[max(len(b)-n, 0):] }
