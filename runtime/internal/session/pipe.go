package session

import (
	"fmt"
	"io"
	"sync"
)

// maxUnread is how much input may wait for a process that does not read it.
const maxUnread = 64 << 20

// A pipe queues a process's input, so that the session never blocks on it.
type pipe struct {
	mu      sync.Mutex
	changed sync.Cond
	queue   [][]byte
	unread  int
	closed  bool
}

func newPipe() *pipe {
	p := &pipe{}
	p.changed.L = &p.mu
	return p
}

// reserve makes room for a write.
func (p *pipe) reserve(size int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unread+size > maxUnread {
		return fmt.Errorf("over %d MiB of input wait for the process", maxUnread>>20)
	}
	p.unread += size
	return nil
}

func (p *pipe) write(b []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.queue = append(p.queue, b)
		p.changed.Signal()
	}
}

// close ends the input after what is queued.
func (p *pipe) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.changed.Signal()
}

func (p *pipe) next(written int) ([]byte, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unread -= written
	for len(p.queue) == 0 {
		if p.closed {
			return nil, false
		}
		p.changed.Wait()
	}
	b := p.queue[0]
	p.queue[0], p.queue = nil, p.queue[1:]
	return b, true
}

// copyTo writes the input to w until it is closed, and then closes w. A process
// is free to stop reading, so an error only means that the rest is not wanted.
func (p *pipe) copyTo(w io.WriteCloser) {
	defer w.Close()
	for b, ok := p.next(0); ok; b, ok = p.next(len(b)) {
		if _, err := w.Write(b); err != nil {
			p.close()
			return
		}
	}
}
