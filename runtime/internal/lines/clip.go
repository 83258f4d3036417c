package lines

const (
	// headSize is how much is kept of something that is over its limit.
	headSize = 4 << 10
	// readSize is the buffer that an open stream holds for good.
	readSize = 16 << 10
	// reuseSize is the largest buffer that is kept for the next line or event.
	reuseSize = 64 << 10
)

// clip collects bytes up to a limit. Past it, it keeps the head and a count.
type clip struct {
	limit, head int
	kept        []byte
	cut         int64
}

func newClip(limit int) clip {
	limit = max(limit, 0)
	return clip{limit: limit, head: min(limit, headSize)}
}

func (c *clip) add(b []byte) {
	size := len(c.kept) + len(b)
	switch {
	case c.cut > 0:
		c.cut += int64(len(b))
	case size > c.limit:
		n := min(len(b), c.head)
		c.kept = append(c.kept[:min(len(c.kept), c.head)], b[:n]...)
		c.keepHead(int64(size))
	default:
		if size > cap(c.kept) {
			// Doubling copies less than append's gentler growth would.
			c.kept = append(make([]byte, 0, min(2*size, c.limit)), c.kept...)
		}
		c.kept = append(c.kept, b...)
	}
}

// keepHead lets go of all but the head of something that is size bytes long.
func (c *clip) keepHead(size int64) {
	c.kept = append([]byte(nil), c.kept[:min(len(c.kept), c.head)]...)
	c.cut = size - int64(len(c.kept))
}

func (c *clip) size() int64 { return int64(len(c.kept)) + c.cut }

func (c *clip) empty() bool { return c.size() == 0 }

func (c *clip) reset() {
	if cap(c.kept) > reuseSize {
		c.kept = nil
	}
	c.kept, c.cut = c.kept[:0], 0
}
