package loopback

import (
	"fmt"
	"io"
	"sync/atomic"
)

const maxInFlight = 256 << 20

// errRation is why a body was not read to its end.
var errRation = fmt.Errorf("the requests that this session has under way are over %d MiB together: wait for their answers", maxInFlight>>20)

// A Ration bounds the bodies that one client has the host hold at once, as the limit of
// a single request cannot. The zero value is ready, and safe for concurrent use.
type Ration struct{ held atomic.Int64 }

// Charge counts what is read of a body, until release is called. Reading more than is
// left fails with errRation.
func (r *Ration) Charge(body io.Reader) (charged io.Reader, release func()) {
	c := &chargedBody{body: body, ration: r}
	return c, func() { r.held.Add(-c.read) }
}

type chargedBody struct {
	body   io.Reader
	ration *Ration
	read   int64
}

func (c *chargedBody) Read(p []byte) (int, error) {
	n, err := c.body.Read(p)
	if c.read += int64(n); c.ration.held.Add(int64(n)) > maxInFlight {
		return n, errRation
	}
	return n, err
}
