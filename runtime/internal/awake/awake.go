// Package awake has time limits that a suspended host does not use up.
//
// The system's clock runs on while a process is stopped, by Ctrl-Z or a frozen
// container. An ordinary limit is then over the moment that the process wakes, and
// blames work that had no chance to run, or that finished long ago.
package awake

import (
	"context"
	"sync"
	"time"
)

// slices is how many timers, one after the other, make up a limit. However long a
// suspension lasts, it ends only the one that was running.
const slices = 20

// WithTimeout returns a context that is cancelled with cause once the process has
// been awake for limit.
func WithTimeout(parent context.Context, limit time.Duration, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	slice, left := limit/slices, slices

	var mu sync.Mutex
	var timer *time.Timer
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(slice, func() {
		mu.Lock()
		defer mu.Unlock()
		if left--; left == 0 {
			cancel(cause)
		} else if ctx.Err() == nil {
			timer.Reset(slice)
		}
	})
	return ctx, func() {
		mu.Lock()
		defer mu.Unlock()
		cancel(nil)
		timer.Stop()
	}
}
